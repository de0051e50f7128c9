// The SQL tab's selection. Go sends only the rows that it changes, since a listing can have thousands.

import { scrollWithin } from "./dom.ts";

/** Each marked row, with the plain one whose place it has taken. */
const plainRows = new WeakMap<Element, Element>();

export function markRows(pane: HTMLElement, html: string): void {
  const template = document.createElement("template");
  template.innerHTML = html;
  const marked = new Map([...template.content.children].map((row) => [row.getAttribute("data-row"), row]));
  for (const row of pane.querySelectorAll("[data-row]")) {
    const plain = plainRows.get(row) ?? row;
    const wanted = marked.get(row.getAttribute("data-row")) ?? plain;
    if (wanted === row) continue;
    plainRows.set(wanted, plain);
    row.replaceWith(wanted);
  }
}

/** Brings the selection into sight. Without one, a listing that is new opens at its hottest row. */
export function showLead(pane: HTMLElement, isNew: boolean): void {
  const lead = pane.querySelector(".listing .lead") ?? (isNew ? pane.querySelector(".listing .hottest") : null);
  const heading = pane.querySelector<HTMLElement>(".listing .head")?.offsetHeight;
  const scroll = (): void => scrollWithin(pane, lead?.isConnected ? lead : null, heading);
  scroll();
  // Rows of a long listing get their true height only once they are near.
  if (pane.querySelector(".listing.long")) requestAnimationFrame(() => setTimeout(scroll));
}
