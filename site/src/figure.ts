// A figure in an element's shadow root: the markup that Go wrote, now or ahead of time, and its few controls.

import { closest, find, styleSheet } from "./dom.ts";
import css from "./figure-frame.css";
import { pageTheme } from "./figure-theme.ts";

export interface Written {
  figure: Element;
  style: string;
}

export interface Reader {
  explore(): void;
  reveal(): void;
}

/** Figures mostly have the same style, and share its sheet. */
const sheets = new Map<string, CSSStyleSheet>();

function sheetOf(style: string): CSSStyleSheet {
  const sheet = sheets.get(style) ?? styleSheet(style);
  sheets.set(style, sheet);
  return sheet;
}

export class Figure {
  readonly #root: ShadowRoot;
  readonly #place: HTMLElement;
  readonly #actions = document.createElement("div");

  constructor(root: ShadowRoot, reader: Reader) {
    this.#root = root;
    root.adoptedStyleSheets = [sheetOf(css)];
    root.innerHTML = '<i class="probe"></i><p class="message"></p><slot></slot><div class="place"></div>';
    this.#place = find(root, ".place");
    this.#actions.className = "actions";
    this.#actions.innerHTML =
      '<button type="button" name="reveal">Reveal the findings</button>' +
      '<button type="button" name="explore">Explore this plan</button>';
    find(this.#actions, "[name=reveal]").onclick = () => reader.reveal();
    find(this.#actions, "[name=explore]").onclick = () => reader.explore();
    find(root, ".probe").addEventListener("transitionend", () => this.followTheme());
    this.#place.addEventListener("click", (event) => this.#answer(event));
    this.#place.addEventListener("keydown", (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.stopPropagation(); // or a slide deck would turn its page as well
      if (this.#answer(event)) event.preventDefault();
    });
  }

  get drawn(): boolean {
    return this.#place.childElementCount > 0;
  }

  get theme(): string {
    return this.#root.host.getAttribute("theme") ?? pageTheme(find(this.#root, ".probe"));
  }

  followTheme(): void {
    const figure = this.#place.firstElementChild;
    if (figure instanceof HTMLElement) figure.style.colorScheme = this.theme;
  }

  /** Without the plan's text there is nothing to explore or to reveal. */
  show({ figure, style }: Written, hasText: boolean): void {
    const hadFocus = this.#place.contains(this.#root.activeElement);
    this.#root.adoptedStyleSheets = [sheetOf(style), sheetOf(css)];
    this.#place.replaceChildren(figure);
    find(this.#root, "slot").hidden = true;
    find(this.#actions, "[name=reveal]").hidden = figure.querySelector(".verdict") !== null;
    if (hasText) figure.append(this.#actions);
    if (hadFocus) find(this.#actions, "[name=explore]").focus({ preventScroll: true });
    this.#prepareQuestion();
    this.followTheme();
    this.say("");
  }

  /** Takes the picture away, so that it cannot pass for another text's. The author's own text shows instead. */
  clear(): void {
    this.#place.replaceChildren();
    find(this.#root, "slot").hidden = false;
  }

  say(message: string, role: "status" | "alert" = "status"): void {
    const paragraph = find(this.#root, ".message");
    paragraph.role = role;
    paragraph.textContent = message;
  }

  #prepareQuestion(): void {
    const question = this.#place.querySelector(".question");
    if (!question) return;
    const reply = Object.assign(document.createElement("p"), { className: "reply", role: "status" });
    reply.textContent = "Click an operator to answer.";
    question.after(reply);
    for (const picture of this.#place.querySelectorAll("svg")) picture.role = "group"; // an image has no parts
    for (const card of this.#place.querySelectorAll<SVGElement>(".card")) {
      card.role = "button";
      card.tabIndex = 0;
    }
  }

  /** Returns whether the event chose a card. */
  #answer(event: Event): boolean {
    const card = closest(event, ".card[role=button]");
    if (!card) return false;
    // Each plan of a comparison has its own replies, beside its picture.
    const replies = card.closest("svg")?.parentElement;
    const told = replies?.querySelector<HTMLElement>(`[data-for="${card.dataset.operator}"]`)?.dataset;
    const reply = find(this.#place, ".reply");
    reply.textContent = told?.reply ?? "That is a summary of several operators. Try a single one.";
    reply.dataset.right = told?.right ?? "false";
    for (const other of this.#place.querySelectorAll(".card")) other.classList.toggle("selected", other === card);
    reply.scrollIntoView({ block: "nearest" }); // under a tall picture it may be out of sight
    return true;
  }
}
