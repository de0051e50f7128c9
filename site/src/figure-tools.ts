// workbench.js: all that an embedded element needs beyond showing a figure. planscope.js loads it on demand.

import { authoredTexts, authoredView } from "./authored.ts";
import { bareRequest } from "./engine.ts";
import type { Written } from "./figure.ts";
import { Overlay } from "./figure-overlay.ts";
import { engine, Workbench } from "./workbench.ts";

let figures = 0;

/** Draws one element's figure, and opens its workbench. */
class Drafter {
  readonly #key = `figure ${++figures}`;
  readonly #host: HTMLElement;
  #fetching = new AbortController();
  #overlay: Overlay | undefined;
  #revealed = false;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** The author's texts, or undefined if that was cancelled. */
  async load(): Promise<string[] | undefined> {
    this.release();
    this.#fetching = new AbortController();
    const { signal } = this.#fetching;
    const progress = (): void => undefined;
    try {
      const [text, after] = await authoredTexts(this.#host, {
        signal,
        progress,
        decode: (file) => engine.decode(this.#key, file, progress),
      });
      if (text === undefined || signal.aborted) return undefined;
      return after?.trim() ? [text, after] : [text];
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  /** Puts a query's record in the place of its JSON. Resolves with undefined if a later drawing took its place. */
  async draw(texts: string[], width: number): Promise<Written | undefined> {
    engine.cancel(this.#key);
    const answer = await engine.ask({ ...bareRequest(this.#key, "figure"), view: this.#view(), width }, texts);
    if (!answer) return undefined;
    const { response, parts } = answer;
    if (response.error) throw new Error(response.error);
    texts.forEach((text, side) => {
      texts[side] = parts[`record${side}`] ?? text;
    });
    const template = document.createElement("template");
    template.innerHTML = parts.figure ?? "";
    const figure = template.content.firstElementChild;
    return figure ? { figure, style: parts.style ?? "" } : undefined;
  }

  explore(root: ShadowRoot, texts: string[], theme: string): Promise<void> {
    this.#overlay ??= new Overlay(root, () => this.#view());
    return this.#overlay.open(texts, theme);
  }

  /** The reader asked for the findings of an exercise. */
  reveal(): void {
    this.#revealed = true;
    this.#overlay?.workbench.restart();
  }

  /** The author's attributes or plan changed. */
  restart(): void {
    this.#revealed = false;
    this.#overlay?.workbench.restart();
  }

  release(): void {
    this.#fetching.abort();
    engine.release(this.#key);
    this.#overlay?.workbench.release();
  }

  #view(): ReturnType<typeof authoredView> {
    const view = authoredView(this.#host);
    return { ...view, hideFindings: view.hideFindings && !this.#revealed };
  }
}

const tools = { Drafter, Workbench };

export type Tools = typeof tools;
export type { Drafter };

declare global {
  var planscopeTools: Tools | undefined;
}

globalThis.planscopeTools = tools;
