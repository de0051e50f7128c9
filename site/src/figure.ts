// A figure in an element's shadow root: the markup that Go wrote, now or ahead of time, and its few controls.

import { closest, find, styleSheet } from "./dom.ts";
import css from "./figure-frame.css";
import { Question } from "./figure-question.ts";
import { pageTheme } from "./figure-theme.ts";

export interface Written {
  figure: Element;
  style: string;
  /** The reader has opened a summary. */
  unfolded?: boolean;
}

export interface Reader {
  explore(): void;
  reveal(): void;
  /** Turns to one of several questions, counted from 0. */
  ask(question: number): void;
  /** Shows the plan that comes with a choice, counted from 1, or none if it has none. */
  choose(choice: number): void;
  /** key is a summary's data-fold. Without one, all that the reader has opened is summarised again. */
  unfold(side: number, key: string): void;
}

/** On a slide, a small picture grows by up to this factor. One that has to shrink below the other is hard to read. */
const MOST_SCALE = 1.5;
const LEAST_SCALE = 0.8;
/** In pixels: the usual height of what is under a picture, and the least that a picture gets on a slide. */
const CAPTION = 130;
const LEAST_PICTURE = 120;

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
  readonly #reader: Reader;
  readonly #question: Question;

  constructor(root: ShadowRoot, reader: Reader) {
    this.#root = root;
    root.adoptedStyleSheets = [sheetOf(css)];
    root.innerHTML = '<i class="probe"></i><p class="message"></p><slot></slot><div class="place"></div>';
    this.#place = find(root, ".place");
    this.#reader = reader;
    this.#question = new Question(this.#place);
    this.#actions.className = "actions";
    this.#actions.innerHTML =
      '<button type="button" name="refold">Summarise again</button>' +
      '<button type="button" name="reveal">Reveal the findings</button>' +
      '<button type="button" name="explore">Explore this plan</button>';
    find(this.#actions, "[name=refold]").onclick = () => reader.unfold(0, "");
    find(this.#actions, "[name=reveal]").onclick = () => reader.reveal();
    find(this.#actions, "[name=explore]").onclick = () => reader.explore();
    find(root, ".probe").addEventListener("transitionend", () => this.followTheme());
    this.#place.addEventListener("click", (event) => this.#choose(event));
    this.#place.addEventListener("keydown", (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.stopPropagation(); // or a slide deck would turn its page as well
      if (this.#choose(event)) event.preventDefault();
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

  /** Without the plan's text there is nothing to explore, reveal or unfold. */
  show({ figure, style, unfolded }: Written, hasText: boolean): void {
    const hadFocus = this.#place.contains(this.#root.activeElement);
    const wasTurning = this.#root.activeElement?.matches(".ps-steps *");
    const wasChoosing = this.#root.activeElement?.matches(".ps-choices *");
    this.#root.adoptedStyleSheets = [sheetOf(style), sheetOf(css)];
    this.#place.replaceChildren(figure);
    find(this.#root, "slot").hidden = true;
    find(this.#actions, "[name=reveal]").hidden = figure.querySelector(".verdict") !== null;
    find(this.#actions, "[name=refold]").hidden = !unfolded;
    if (hasText) figure.append(this.#actions);
    if (hadFocus) find(this.#actions, "[name=explore]").focus({ preventScroll: true });
    for (const card of figure.querySelectorAll<SVGElement>(".card")) {
      const isControl = card.dataset.fold ? hasText : card.dataset.operator && figure.querySelector("[data-for]");
      if (!isControl) continue;
      card.role = "button";
      card.tabIndex = 0;
      card.closest("svg")?.setAttribute("role", "group"); // an image has no parts
    }
    this.#question.show();
    if (wasChoosing) figure.querySelector<HTMLElement>("[aria-pressed=true]")?.focus({ preventScroll: true });
    this.followTheme();
    this.say("");
    this.fit();
    if (wasTurning) this.#question.focus();
  }

  /**
   * On a slide, scales the pictures to the height that the caption leaves them, and says whether they can still be
   * read. Elsewhere the height is 0, for as much as they need.
   */
  fit(): { height: number; legible: boolean } {
    const { host } = this.#root;
    if (!host.hasAttribute("data-on-slide") || host.clientHeight === 0) return { height: 0, legible: true };
    const pictures = [...this.#place.querySelectorAll<SVGSVGElement>("svg.plan")];
    for (const { style } of pictures) style.height = "0";
    const height = Math.max(host.clientHeight - (this.#place.offsetHeight || CAPTION), LEAST_PICTURE);
    let legible = true;
    for (const picture of pictures) {
      const natural = picture.viewBox.baseVal;
      picture.style.width = `${natural.width * MOST_SCALE}px`;
      picture.style.height = `${height}px`;
      const scale = Math.min(picture.clientWidth / natural.width, height / natural.height);
      legible &&= scale >= LEAST_SCALE || picture.clientWidth === 0; // the form for another width is not shown
    }
    return { height, legible };
  }

  /** Takes the picture away, so that it cannot pass for another text's. The author's own text shows instead. */
  clear(): void {
    this.#place.replaceChildren();
    find(this.#root, "slot").hidden = false;
  }

  /** The plan or the question is another one now. */
  forgetAnswer(): void {
    this.#question.forget();
  }

  say(message: string, role: "status" | "alert" = "status"): void {
    const paragraph = find(this.#root, ".message");
    paragraph.role = role;
    paragraph.textContent = message;
  }

  /** Shows an error with a button that repeats what failed, since that may have been a download. */
  fail(message: string, retry: () => void): void {
    this.say(message, "alert");
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    button.onclick = retry;
    find(this.#root, ".message").append(button);
  }

  /** Returns whether the event was on a summary, an answer or a step to another question. */
  #choose(event: Event): boolean {
    const step = closest(event, ".ps-steps button");
    if (step) {
      this.#reader.ask(Number(step.dataset.arg));
      return true;
    }
    const choice = closest(event, ".ps-choices button");
    if (choice) {
      const changesPicture = this.#question.choose(choice);
      if (changesPicture) this.#reader.choose(Number(choice.dataset.arg));
      return true;
    }
    const card = closest(event, ".card[role=button]");
    if (!card) return false;
    const { fold } = card.dataset;
    if (fold) this.#reader.unfold(Number(card.closest<HTMLElement>("[data-side]")?.dataset.side), fold);
    else this.#question.answer(card);
    return true;
  }
}
