// workbench.js: all that an embedded element needs beyond showing a figure. planscope.js loads it on demand.

import { authoredOrigins, authoredView } from "./authored.ts";
import { textsOf } from "./comparing.ts";
import { EmbeddedWorkbench } from "./embedded-workbench.ts";
import { type Answer, bareRequest } from "./engine.ts";
import type { Written } from "./figure.ts";
import { Overlay } from "./figure-overlay.ts";
import { isLargeJSON, Loader, originOf } from "./loading.ts";
import type { View } from "./protocol.ts";
import type { Size } from "./shapes.ts";
import { engine } from "./workbench.ts";

let figures = 0;

/** Draws one element's figure, and opens its workbench. */
class Drafter {
  readonly #key = `figure ${++figures}`;
  readonly #host: HTMLElement;
  readonly #loader = new Loader(engine, this.#key);
  #overlay: Overlay | undefined;
  #revealed = false;
  #asked = 0;
  #choice = 0;
  /** What the reader has opened, and the summary that the next drawing opens too. */
  #folds: View["folds"];
  #clicked: { side: number; argument: string } | undefined;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** The author's texts, or undefined if that was cancelled. */
  async load(): Promise<string[] | undefined> {
    this.release();
    const [text, after] = (await this.#loader.load(authoredOrigins(this.#host))) ?? [];
    return text === undefined ? undefined : textsOf(text, after);
  }

  /** Puts a query's record in the place of its JSON. Resolves with undefined if a later drawing took its place. */
  async draw(texts: string[], room: Size): Promise<Written | undefined> {
    engine.cancel(this.#key);
    if (texts.some(isLargeJSON)) {
      const reduced = await this.#loader.load(texts.map(originOf));
      if (!reduced) return undefined;
      texts.splice(0, texts.length, ...reduced);
    }
    const view = { ...this.#view(), folds: this.#folds };
    const answer = await engine.ask({ ...bareRequest(this.#key, "figure"), ...this.#clicked, ...room, view }, texts);
    if (!answer) return undefined;
    this.#clicked = undefined;
    const { response, parts } = answer;
    if (response.error) throw Object.assign(new Error(response.error), { name: "Refusal" });
    this.#folds = response.view.folds;
    texts.forEach((text, side) => {
      texts[side] = parts[`record${side}`] ?? text;
    });
    const template = document.createElement("template");
    template.innerHTML = parts.figure ?? "";
    const figure = template.content.firstElementChild;
    return figure ? { figure, style: parts.style ?? "", unfolded: !!this.#folds } : undefined;
  }

  explore(root: ShadowRoot, texts: string[], theme: string): Promise<void> {
    this.#overlay ??= new Overlay(root, () => this.#view());
    return this.#overlay.open(texts, theme);
  }

  /** The reader asked for the findings of an exercise. */
  reveal(): void {
    this.#revealed = true;
    void this.#overlay?.workbench.act("reveal");
  }

  /** The reader took one of a question's choices. */
  choose(choice: number): void {
    this.#choice = choice;
    this.#folds = this.#folds?.slice(0, 1);
    void this.#overlay?.workbench.act("choose", String(choice));
  }

  /** The reader turned to another of the questions, counted from 0. */
  ask(question: number): void {
    this.#asked = question;
    this.#choice = 0;
    this.#folds = this.#folds?.slice(0, 1);
    void this.#overlay?.workbench.act("ask", String(question));
  }

  /** The reader clicked a summary. Without a key, they asked for the overview again. */
  unfold(side: number, key: string): void {
    this.#clicked = { side, argument: key };
    if (!key) this.#folds = undefined;
  }

  /** The author's attributes or plan changed. */
  restart(): void {
    this.#revealed = false;
    this.#asked = 0;
    this.#choice = 0;
    this.unfold(0, "");
    this.#overlay?.workbench.restart();
  }

  release(): void {
    this.#loader.cancel();
    engine.release(this.#key);
    this.#overlay?.workbench.release();
  }

  #view(): View {
    const view = authoredView(this.#host);
    const attempt = { revealed: this.#revealed, asked: this.#asked, choice: this.#choice };
    return { ...view, ...attempt, hideFindings: view.hideFindings && !this.#revealed };
  }
}

/** Carries out an action that needs no plan. */
async function askOnce(action: string, argument: string): Promise<Answer["parts"]> {
  const answer = await engine.ask({ ...bareRequest(action, action), argument }, []);
  if (!answer || answer.response.error) throw new Error(answer?.response.error ?? "Cancelled.");
  return answer.parts;
}

const tools = { askOnce, Drafter, EmbeddedWorkbench };

export type Tools = typeof tools;
export type { Drafter };

declare global {
  var planscopeTools: Tools | undefined;
}

globalThis.planscopeTools = tools;
