// The question of a figure, and the reader's answer. The answer outlasts the picture, which is drawn anew whenever
// the figure changes its size or reveals its findings.

import { find } from "./dom.ts";

interface Answer {
  /** Finds the operator's card in each form of the picture. */
  card: string;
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
    reply.textContent = `Click an operator to answer.${summary ? " Cards with + have more operators inside." : ""}`;
    question.after(reply);
    this.#showAnswer();
  }

  answer(card: HTMLElement): void {
    const { operator } = card.dataset;
    // Each plan of a comparison has its own replies, beside its picture.
    const side = card.closest<HTMLElement>("[data-side]");
    const told = side?.querySelector<HTMLElement>(`[data-for="${operator}"]`)?.dataset;
    this.#answer = {
      card: `[data-side="${side?.dataset.side}"] [data-operator="${operator}"]`,
      reply: told?.reply ?? "",
      right: told?.right ?? "false",
    };
    this.#showAnswer();
    find(this.#place, ".reply").scrollIntoView({ block: "nearest" }); // under a tall picture it may be out of sight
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
      card.classList.toggle("selected", card.matches(answer.card));
    }
  }
}
