// The search box. Go lists and marks the matches; this moves through the list. The focus stays in the box.

import { closest, find, scrollWithin } from "./dom.ts";
import type { Screen } from "./screen.ts";

const CURRENT = "current-match";

export class Search {
  readonly #screen: Screen;
  readonly #box: HTMLInputElement;
  readonly #list: HTMLElement;
  readonly #act: (action: string, argument?: string) => Promise<unknown>;
  #at = 0;
  /** The current match has been opened, so that Enter goes on to the next. */
  #opened = false;
  /** A key waits for the list that the one before it asked for. */
  #pending: Promise<unknown> = Promise.resolve();

  constructor(screen: Screen, act: (action: string, argument?: string) => Promise<unknown>) {
    this.#screen = screen;
    this.#box = find(screen.root, ".search input");
    this.#list = screen.part("results");
    this.#act = act;
    this.#box.addEventListener("input", () => this.#then(() => this.#listAnew()));
    this.#box.addEventListener("focus", () => this.#list.classList.remove("settled"));
    this.#box.addEventListener("keydown", (event) => this.#keyDown(event));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#list.addEventListener("click", (event) => this.#click(event));
  }

  get words(): string {
    return this.#box.value;
  }

  focus(): void {
    this.#box.focus();
    this.#box.select();
  }

  clear(): void {
    if (!this.words && !this.#list.hasChildNodes()) return;
    this.#box.value = "";
    this.#list.replaceChildren();
    this.#pointAt(0);
  }

  get #matches(): HTMLElement[] {
    return [...this.#list.querySelectorAll<HTMLElement>("[data-match]")];
  }

  #then(step: () => Promise<unknown>): void {
    this.#pending = this.#pending.then(step);
  }

  async #listAnew(): Promise<void> {
    await this.#act("search");
    this.#pointAt(0);
  }

  #keyDown(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    if (key === "ArrowDown" || key === "ArrowUp") this.#then(() => this.#move(key === "ArrowDown" ? 1 : -1));
    else if (key === "Enter") this.#then(() => this.#open(shiftKey ? -1 : 1));
    else if (key === "Escape") {
      this.clear();
      this.#then(() => this.#listAnew());
      this.#screen.focusView();
    } else return;
    event.preventDefault();
  }

  #click(event: Event): void {
    const button = closest(event, "button");
    if (!button) return;
    const at = this.#matches.indexOf(button);
    if (at < 0) {
      this.#then(() => this.#moveTo(this.#matches.length)); // the button for more
      return;
    }
    this.#pointAt(at);
    this.#then(() => this.#open(1));
    this.#screen.focusView();
  }

  async #move(offset: number): Promise<void> {
    if (this.#at + offset < 0 && this.#list.querySelector(".more")) this.#pointAt(0);
    else await this.#moveTo(this.#at + offset);
  }

  /** Past the end of the list comes its next batch, or its start. */
  async #moveTo(at: number): Promise<void> {
    if (at === this.#matches.length && this.#list.querySelector(".more")) await this.#act("search", String(at));
    const count = Math.max(this.#matches.length, 1);
    this.#pointAt((at + count) % count);
  }

  async #open(offset: number): Promise<void> {
    if (this.#opened) await this.#move(offset);
    const { match: id, by: action } = this.#matches[this.#at]?.dataset ?? {};
    if (!action) return;
    this.#opened = true;
    this.#list.classList.add("settled");
    await this.#act(action, id);
  }

  #pointAt(at: number): void {
    this.#at = at;
    this.#opened = false;
    this.#list.classList.remove("settled");
    this.#list.querySelector(`#${CURRENT}`)?.removeAttribute("id");
    const match = this.#matches[at] ?? null;
    match?.setAttribute("id", CURRENT);
    this.#box.setAttribute("aria-activedescendant", match?.id ?? "");
    scrollWithin(this.#list, match);
  }
}
