// The question of a figure, and the reader's answer. The answer outlasts the picture, which is drawn anew whenever
// the figure changes its size or reveals its findings.

import { find } from "./dom.ts";

interface Answer {
  /** Finds the choice's button, or the operator's card in each form of the picture. */
  selector: string;
  reply: string;
  right: string;
}

export class Question {
  readonly #place: HTMLElement;
  #answer: Answer | undefined;

  /** place holds the figure. */
  constructor(place: HTMLElement) {
    this.#place = place;
  }

  /** Prepares a figure that has just been put in its place. */
  show(): void {
    const question = this.#place.querySelector(".question");
    if (!question) return;
    const reply = Object.assign(document.createElement("p"), { className: "reply", role: "status" });
    const summary = this.#place.querySelector(".card.folded");
    const choices = this.#place.querySelector(".ps-choices");
    if (!choices) {
      reply.textContent = `Click an operator to answer.${summary ? " Cards with + have more operators inside." : ""}`;
    }
    (choices ?? question).after(reply);
    this.#showAnswer();
  }

  answer(card: HTMLElement): void {
    const { operator } = card.dataset;
    // Each plan of a comparison has its own replies, beside its picture.
    const side = card.closest<HTMLElement>("[data-side]");
    const told = side?.querySelector<HTMLElement>(`[data-for="${operator}"]`)?.dataset;
    this.#answer = {
      selector: `[data-side="${side?.dataset.side}"] [data-operator="${operator}"]`,
      reply: told?.reply ?? "",
      right: told?.right ?? "false",
    };
    this.#showAnswer();
    find(this.#place, ".reply").scrollIntoView({ block: "nearest" }); // under a tall picture it may be out of sight
  }

  /** Takes a choice. Returns whether it or the one before it has a plan, so that the figure must be drawn anew. */
  choose(button: HTMLElement): boolean {
    const hadPlan = this.#place.querySelector("[data-plan][aria-pressed=true]") !== null;
    const { arg, reply = "", right = "false" } = button.dataset;
    this.#answer = { selector: `.ps-choices [data-arg="${arg}"]`, reply, right };
    this.#showAnswer();
    return hadPlan || button.hasAttribute("data-plan");
  }

  /** Brings a new question into sight, and has a screen reader read it. */
  focus(): void {
    const question = find(this.#place, ".question");
    question.tabIndex = -1;
    question.focus();
  }

  forget(): void {
    this.#answer = undefined;
  }

  #showAnswer(): void {
    const answer = this.#answer;
    if (!answer) return;
    const reply = find(this.#place, ".reply");
    reply.textContent = answer.reply;
    reply.dataset.right = answer.right;
    for (const card of this.#place.querySelectorAll(".card")) {
      card.classList.toggle("selected", card.matches(answer.selector));
    }
    for (const button of this.#place.querySelectorAll(".ps-choices button")) {
      button.ariaPressed = String(button.matches(answer.selector));
    }
  }
}
