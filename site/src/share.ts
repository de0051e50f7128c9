// The dialog for links, embed code and exports.

import type { Stored } from "./document.ts";
import { closest, copy, download, find, messageOf } from "./dom.ts";
import type { Answer } from "./engine.ts";
import { saveExport } from "./exporting.ts";
import { embedScript, isOnWeb } from "./links.ts";
import type { Request } from "./protocol.ts";
import { pack } from "./stored.ts";

/** Slack splits a longer message, and other chat tools allow even less. */
const LONGEST_LINK = 4000;
/** The preview is cut into blocks of about this many characters, and a browser lays out only those in sight. */
const BLOCK = 10_000;

/** What the user has ticked. */
export type Choices = Pick<Request, "redact" | "whole">;

type Ask = (action: string, argument: string, choices: Choices) => Promise<Answer | undefined>;

export class ShareDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #ask: Ask;
  readonly #linkTo: (packed: string) => string;
  #shared: Stored | undefined;
  /** Counts the changes of what is to be shared, so that a late answer is dropped. */
  #round = 0;

  constructor(dialog: HTMLDialogElement, ask: Ask, linkTo: (packed: string) => string) {
    this.#dialog = dialog;
    this.#ask = ask;
    this.#linkTo = linkTo;
    dialog.addEventListener("change", () => this.#guard(this.#refresh()));
    dialog.addEventListener("click", (event) => {
      const button = closest(event, "[data-share]");
      if (button) this.#guard(this.#press(button, button.dataset.share ?? ""));
    });
  }

  open(): void {
    this.#box("whole").checked = false; // it was ticked for another paste
    find(this.#dialog, ".others").hidden = true;
    this.#dialog.showModal();
    this.#guard(this.#refresh());
  }

  #box(name: keyof Choices): HTMLInputElement {
    return find(this.#dialog, `[name=${name}]`);
  }

  get #choices(): Choices {
    return { redact: this.#box("redact").checked, whole: this.#box("whole").checked };
  }

  #guard(work: Promise<void>): void {
    work.catch((error) => {
      find(this.#dialog, "[role=status]").textContent = messageOf(error);
    });
  }

  async #refresh(): Promise<void> {
    const link = find<HTMLInputElement>(this.#dialog, "[name=link]");
    const preview = find(this.#dialog, ".preview");
    const redacts = this.#choices.redact;
    const round = ++this.#round;
    // Nothing from before a box was ticked may be copied while the answer is on its way.
    this.#shared = undefined;
    link.value = "";
    preview.hidden = true;
    find(this.#dialog, ".by-hand").replaceChildren();
    const answer = await this.#ask("share", "", this.#choices);
    if (!answer) return;
    const { text = "", after } = answer.parts;
    const shared = { text, after, view: answer.response.view };
    const packed = await pack(shared);
    if (round !== this.#round) return;
    this.#shared = shared;
    link.value = this.#linkTo(packed);
    find(this.#dialog, ".from-disk").hidden = isOnWeb(link.value);
    find(this.#dialog, ".pictured").textContent = answer.parts.pictured ?? "";
    find(this.#dialog, ".others").hidden = !answer.parts.others;
    find(this.#dialog, ".others span").textContent = answer.parts.others ?? "";
    preview.hidden = !redacts;
    preview.replaceChildren(...(redacts ? [text, after ?? ""].flatMap(blocks) : []));
    const tooLong = link.value.length > LONGEST_LINK;
    find(this.#dialog, ".too-long").hidden = !tooLong;
    find(this.#dialog, "[role=status]").textContent = tooLong
      ? `This link has ${link.value.length.toLocaleString("en")} characters, and chat tools may cut it off.`
      : "";
  }

  async #press(button: HTMLElement, what: string): Promise<void> {
    const shared = this.#shared;
    if (!shared) return;
    if (what === "link") return this.#copyLink(button);
    if (what === "embed") return this.#copyEmbedCode(button);
    if (what === "txt") {
      download("plan.txt", new Blob([shared.text], { type: "text/plain" }));
      if (shared.after) download("plan-after.txt", new Blob([shared.after], { type: "text/plain" }));
      return;
    }
    return saveExport(what, (format) => this.#ask("export", format, this.#choices));
  }

  async #copyLink(button: HTMLElement): Promise<void> {
    const link = find<HTMLInputElement>(this.#dialog, "[name=link]");
    const copied = await copy(button, link.value);
    if (copied) return;
    link.focus();
    link.select();
  }

  async #copyEmbedCode(button: HTMLElement): Promise<void> {
    const round = this.#round;
    const code = (await this.#ask("embed", embedScript(), this.#choices))?.parts.file;
    if (!code || round !== this.#round) return;
    const copied = await copy(button, code);
    if (copied) return;
    const area = Object.assign(document.createElement("textarea"), { readOnly: true, ariaLabel: "Embed code" });
    area.value = code;
    find(this.#dialog, ".by-hand").replaceChildren("The clipboard is blocked. Copy the code from here:", area);
    area.focus();
    area.select();
  }
}

/** All of a text, cut at line ends. */
function blocks(text: string): HTMLElement[] {
  const all: HTMLElement[] = [];
  for (let from = 0; from < text.length; ) {
    const to = text.indexOf("\n", from + BLOCK) + 1 || text.length;
    all.push(Object.assign(document.createElement("div"), { textContent: text.slice(from, to) }));
    from = to;
  }
  return all;
}
