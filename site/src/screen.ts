// Puts Go's answers into an element's shadow root.

import { find, replace, scrollWithin } from "./dom.ts";
import css from "./element.css";
import html from "./element.html";
import type { Answer } from "./engine.ts";
import { Viewport } from "./viewport.ts";

export type State = "waiting" | "empty" | "drawn";

/** A button beside a message. Its data attributes say what it does. */
export interface Offer {
  label: string;
  data: Record<string, string>;
}

// A Content-Security-Policy blocks style elements, but not constructed sheets.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/** Work that ends sooner shows no progress bar. */
const PATIENCE_MS = 250;

export class Screen {
  readonly root: ShadowRoot;
  readonly app: HTMLElement;
  readonly #viewports: Viewport[];
  #progress: ReturnType<typeof setTimeout> | undefined;

  constructor(host: HTMLElement) {
    this.root = host.attachShadow({ mode: "open" });
    this.root.adoptedStyleSheets = [sheet];
    this.root.innerHTML = html;
    this.app = find(this.root, ".app");
    this.#viewports = [...this.root.querySelectorAll<HTMLElement>(".figure")].map((f) => new Viewport(f, () => host.hasAttribute("app")));
  }

  /** Those that have a graph. */
  get viewports(): Viewport[] {
    return this.#viewports.slice(0, this.app.classList.contains("comparing") ? 2 : 1);
  }

  /** The room for one picture, to send with an action. figures is the number of texts. */
  room(_action: string, _figures: number): { width: number; height: number } {
    const { clientWidth: width, clientHeight: height } = find(this.root, ".frame");
    return { width, height };
  }

  part(name: string): HTMLElement {
    return find(this.root, `[data-part=${name}]`);
  }

  /** Leaving the drawn state takes the old picture away, so that it cannot pass for the new text's. */
  set state(state: State) {
    if (state !== "drawn" && this.app.dataset.state === "drawn") {
      for (const viewport of this.#viewports) viewport.draw("", "", undefined);
      for (const name of ["summary", "side", "pane"]) this.part(name).replaceChildren();
    }
    this.app.dataset.state = state;
  }

  get drawn(): boolean {
    return this.app.dataset.state === "drawn";
  }

  set busy(busy: boolean) {
    const bar = find(this.root, ".progress");
    clearTimeout(this.#progress);
    bar.hidden = true;
    if (!busy) return;
    this.#progress = setTimeout(() => {
      bar.hidden = false;
    }, PATIENCE_MS);
  }

  /** Shows an error, or clears it. */
  alert(message = "", ...offers: Offer[]): void {
    this.#say("alert", message, offers);
  }

  notice(message: string, ...offers: Offer[]): void {
    this.#say("status", message, offers);
  }

  #say(role: string, message: string, offers: Offer[]): void {
    const alerts = find(this.root, ".alerts");
    alerts.replaceChildren();
    if (!message) return;
    const paragraph = alerts.appendChild(document.createElement("p"));
    paragraph.role = role;
    paragraph.textContent = `${message} `;
    for (const { label, data } of offers) {
      const button = paragraph.appendChild(document.createElement("button"));
      Object.assign(button.dataset, data);
      button.textContent = label;
    }
  }

  /** anchor names, for one side, what should stay in place if the graph is laid out anew. */
  show({ response, parts }: Answer, anchor?: (side: number) => string | undefined): void {
    const pane = this.part("pane");
    const turned = this.app.dataset.tab !== (response.view.tab ?? "graph");
    const focusWasInView = this.root.activeElement?.closest(".graphs, .pane");
    this.app.dataset.tab = response.view.tab ?? "graph";
    if (turned && focusWasInView) this.focusView();
    if (response.graphs) this.app.classList.toggle("comparing", response.graphs.length > 1);
    for (const region of this.root.querySelectorAll<HTMLElement>("[data-part]")) {
      const content = parts[region.dataset.part ?? ""];
      if (content !== undefined) replace(this.root, region, content);
    }
    this.#viewports.forEach((viewport, side) => {
      const svg = parts[`graph${side}`];
      if (svg !== undefined) viewport.draw(svg, parts[`map${side}`] ?? "", response.graphs?.[side], anchor?.(side));
      viewport.mark((response.marks ?? []).filter((mark) => mark.side === side));
    });
    for (const { side, selector } of response.focus ?? []) this.#viewports[side]?.reveal(selector);
    if (parts.pane) {
      if (turned) pane.scrollTo(0, 0);
      scrollWithin(pane, pane.querySelector(".target") ?? pane.querySelector(".selected"));
    }
    if (parts.side !== undefined && (response.view.selected || response.view.step)) {
      this.part("side").scrollTop = 0;
      this.app.scrollTop = this.part("tabs").offsetTop; // in a narrow element, the details would cover the picture
    }
  }

  /** Lets the next frame lay out the picture alone. What is beside it is in the DOM, and follows a frame later. */
  paintGraphFirst(): void {
    this.app.classList.add("graph-first");
    requestAnimationFrame(() => setTimeout(() => this.app.classList.remove("graph-first")));
  }

  focusView(): void {
    find(this.root, this.app.dataset.tab === "graph" ? ".frame" : ".pane").focus({ preventScroll: true });
  }

  /** After an action that did not happen, the menus go back to what the picture shows. */
  resetMenus(): void {
    for (const option of this.root.querySelectorAll<HTMLOptionElement>("[data-part] option")) option.selected = option.defaultSelected;
  }

  /** Unfolds a finding in the list, and folds the others. */
  showFinding(side: number, id: string): void {
    const list = this.part("side");
    for (const finding of list.querySelectorAll("details")) finding.open = finding.dataset.id === `${side}-${id}`;
    scrollWithin(list, list.querySelector("details[open]"));
  }

  showDialog(content: string): void {
    const [dialog, body] = [find<HTMLDialogElement>(this.root, "dialog.reading"), this.part("dialog")];
    replace(this.root, body, content);
    if (!dialog.open) dialog.showModal();
    body.scrollTop = 0;
    scrollWithin(body, body.querySelector(".target"));
  }
}
