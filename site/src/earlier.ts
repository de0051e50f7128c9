// The dialog that lists the plans that an element has had, to open one or compare any two.

import { alone, hasTwoPlans, type Side } from "./comparing.ts";
import type { Desk } from "./desk.ts";
import { isBlank, type Stored } from "./document.ts";
import { closest, find, sizeOf } from "./dom.ts";
import type { Entry } from "./history.ts";

interface Row {
  stored: Stored;
  title: string;
  time: number;
}

/** Stands in for the title of a text that was never drawn. */
function opening(text: string): string {
  return `“${text.slice(0, 500).trim().replace(/\s+/g, " ").slice(0, 60)}”`;
}

function samePlan(a: Stored, b: Stored): boolean {
  return a.text === b.text && (a.view.plan ?? 0) === (b.view.plan ?? 0);
}

/** Each plan once, oldest first, as it was last looked at. */
function rowsOf(entries: Entry[]): Row[] {
  const rows: Row[] = [];
  const inOrder = [...entries].sort((a, b) => a.time - b.time);
  for (const entry of inOrder) {
    const sides: Side[] = hasTwoPlans(entry.stored) ? [0, 1] : [0];
    for (const side of sides) {
      const stored = alone(entry.stored, side);
      const same = rows.find((row) => samePlan(row.stored, stored));
      const title = (entry.titles?.[side] ?? opening(stored.text)) + (entry.edited ? " (edited)" : "");
      if (same && !entry.refused) same.stored = stored;
      if (!same && !isBlank(stored)) rows.push({ stored, title, time: entry.time });
    }
  }
  return rows;
}

export class EarlierDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #desk: Desk;
  #rows: Row[] = [];

  constructor(dialog: HTMLDialogElement, desk: Desk) {
    this.#dialog = dialog;
    this.#desk = desk;
    dialog.addEventListener("change", () => this.#showChoice());
    dialog.addEventListener("click", (event) => {
      const button = closest(event, "[data-earlier]");
      if (button) this.#press(button.dataset.earlier ?? "");
    });
  }

  open(): void {
    const { entries, current } = this.#desk.history;
    const template = find<HTMLTemplateElement>(this.#dialog, "template");
    this.#rows = rowsOf(entries);
    const items = this.#rows.map(({ stored, title, time }, i) => {
      const item = document.importNode(template.content, true);
      const isOpen = stored.text === current.stored.text || stored.text === current.stored.after;
      const clock = new Date(time).toLocaleTimeString([], { timeStyle: "medium" });
      Object.assign(find(item, "input"), { value: i, ariaLabel: `Compare ${i + 1}: ${title}` });
      find(item, "button").dataset.earlier = String(i);
      find(item, "button").textContent = `${i + 1}. ${title}`;
      find(item, "small").textContent = `${isOpen ? "open now · " : ""}${sizeOf(stored.text)} · ${clock}`;
      return item;
    });
    find(this.#dialog, "ul").replaceChildren(...items.reverse());
    this.#showChoice();
    this.#dialog.showModal();
  }

  /** The ticked rows, oldest first. */
  get #chosen(): Row[] {
    return this.#rows.filter((_, i) => this.#dialog.querySelector(`input[value="${i}"]:checked`));
  }

  #showChoice(): void {
    find<HTMLButtonElement>(this.#dialog, "[data-earlier=compare]").disabled = this.#chosen.length !== 2;
  }

  /** what is "compare", "forget" or a row's index. */
  #press(what: string): void {
    const [before, after] = this.#chosen;
    const row = this.#rows[Number(what)];
    if (what === "forget" && !confirm("Forget every plan but the open one?")) return;
    this.#dialog.close();
    if (what === "forget") this.#desk.forget();
    else if (row) void this.#desk.take(row.stored);
    else if (before && after) void this.#desk.compare(before.stored, after.stored);
  }
}
