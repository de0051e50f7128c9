// The dialog for links, embed code and exports.

import { closest, copy, download, find, messageOf } from "./dom.ts";
import type { Answer } from "./engine.ts";
import { saveExport } from "./exporting.ts";
import { embedScript, isOnWeb } from "./links.ts";
import { pack, type Stored } from "./stored.ts";

/** Slack splits a longer message, and other chat tools allow even less. */
const LONGEST_LINK = 4000;
/** The preview is cut into blocks of about this many characters, and a browser lays out only those in sight. */
const BLOCK = 10_000;

type Ask = (action: string, argument: string, redact: boolean) => Promise<Answer | undefined>;

export class ShareDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #ask: Ask;
  readonly #linkTo: (packed: string) => string;
  #shared: Stored | undefined;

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
    this.#dialog.showModal();
    this.#guard(this.#refresh());
  }

  get #redacts(): boolean {
    return find<HTMLInputElement>(this.#dialog, "[name=redact]").checked;
  }

  #guard(work: Promise<void>): void {
    work.catch((error) => {
      find(this.#dialog, "[role=status]").textContent = messageOf(error);
    });
  }

  async #refresh(): Promise<void> {
    const link = find<HTMLInputElement>(this.#dialog, "[name=link]");
    const preview = find(this.#dialog, ".preview");
    const redacts = this.#redacts;
    // Nothing from before the box was ticked may be copied while the answer is on its way.
    this.#shared = undefined;
    link.value = "";
    preview.hidden = true;
    const answer = await this.#ask("share", "", redacts);
    if (!answer) return;
    const { text = "", after } = answer.parts;
    const shared = { text, after, view: answer.response.view };
    const packed = await pack(shared);
    if (redacts !== this.#redacts) return;
    this.#shared = shared;
    link.value = this.#linkTo(packed);
    find(this.#dialog, ".from-disk").hidden = isOnWeb(link.value);
    find(this.#dialog, ".pictured").textContent = answer.parts.pictured ?? "";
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
    if (what === "link") return copy(button, find<HTMLInputElement>(this.#dialog, "[name=link]").value);
    if (what === "embed") {
      const code = (await this.#ask("embed", embedScript(), this.#redacts))?.parts.file;
      return code ? copy(button, code) : undefined;
    }
    if (what === "txt") {
      download("plan.txt", new Blob([shared.text], { type: "text/plain" }));
      if (shared.after) download("plan-after.txt", new Blob([shared.after], { type: "text/plain" }));
      return;
    }
    return saveExport(what, (format) => this.#ask("export", format, this.#redacts));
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
