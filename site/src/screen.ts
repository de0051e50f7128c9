// Puts Go's answers into an element's shadow root.

import { closest, find, replace, resetMenus, scrollAcross, scrollWithin, styleSheet } from "./dom.ts";
import css from "./element.css";
import html from "./element.html";
import type { Answer } from "./engine.ts";
import { clamp } from "./framing.ts";
import { markRows } from "./listing.ts";
import type { Size } from "./shapes.ts";
import { Viewport } from "./viewport.ts";

type State = "waiting" | "empty" | "drawn";

/** A button beside a message. Its data attributes say what it does. */
export interface Offer {
  label: string;
  data: Record<string, string>;
}

const sheet = styleSheet(css);

/** Work that ends sooner shows no progress bar. */
const PATIENCE_MS = 250;

type Act = (action: string, argument?: string, side?: number) => unknown;

/**
 * Until a verdict is shown, the picture's room is not known. A guess that is far off costs a second drawing.
 * The numbers follow element.css, less the usual height of the bars above and below the picture.
 */
function guessRoom({ clientWidth: width, clientHeight: height }: HTMLElement, figures: number): Size {
  const stacked = width <= 700;
  if (stacked) return { width: width - 2, height: clamp(innerHeight * 0.6, 400, 540) - 112 };
  const sidePanel = clamp(width * 0.28, 260, 400);
  const caption = figures > 1 ? 20 : 0;
  return { width: Math.floor((width - sidePanel) / figures) - 4, height: Math.max(height - 172 - caption, 200) };
}

export class Screen {
  readonly root: ShadowRoot;
  readonly app: HTMLElement;
  readonly #viewports: Viewport[];
  readonly #styles = new Set<string>();
  /** The HTML that each bar of buttons and menus was last given. */
  readonly #bars = new Map<HTMLElement, string>();
  /** That the pictures are made for. It changes only when they are made anew. */
  #room: Size = { width: 0, height: 0 };
  /** Whether Go chooses the detail, so that the room matters. */
  #fitted = true;
  #refitting = false;
  /** The line or row of the pane that was just clicked, which the user is looking at already. */
  #clicked: string | undefined;
  #patience: ReturnType<typeof setTimeout> | undefined;

  constructor(host: HTMLElement, act: Act) {
    this.root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    this.root.adoptedStyleSheets = [sheet];
    this.root.innerHTML = html;
    this.app = find(this.root, ".app");
    this.part("pane").addEventListener("click", (event) => {
      this.#clicked = closest(event, "[data-op]")?.dataset.op;
    });
    const ownsScrolling = (): boolean => host.hasAttribute("app") && this.app.scrollHeight <= this.app.clientHeight;
    this.#viewports = [...this.root.querySelectorAll<HTMLElement>(".figure")].map(
      (figure, side) =>
        new Viewport(figure, {
          ownsScrolling,
          act: (action, argument) => act(action, argument, action === "fold" ? side : -1),
          resized: () => void this.#refit(act),
        }),
    );
  }

  async #refit(act: Act): Promise<void> {
    if (this.#refitting || !this.drawn || !this.#fitted) return;
    if (!this.viewports.some((viewport) => viewport.outgrew(this.#room))) return;
    this.#refitting = true;
    await act("resize");
    this.#refitting = false;
  }

  /** Those that have a graph. */
  get viewports(): Viewport[] {
    return this.#viewports.slice(0, this.app.classList.contains("comparing") ? 2 : 1);
  }

  /** The room for one picture, to send with an action. figures is the number of texts. */
  room(action: string, figures: number): Size {
    const laidOutAlike = this.drawn && figures === this.viewports.length;
    if (action === "open" && !laidOutAlike) this.#room = guessRoom(this.app, figures);
    if (action === "resize" || action === "expand") {
      const rooms = this.viewports.map((viewport) => viewport.room);
      this.#room = {
        width: Math.min(...rooms.map((room) => room.width)),
        height: Math.min(...rooms.map((room) => room.height)),
      };
    }
    return this.#room;
  }

  /** Go sends a sheet with every answer that needs it. */
  addStyle(css: string): void {
    if (this.#styles.has(css)) return;
    this.#styles.add(css);
    this.root.adoptedStyleSheets.push(styleSheet(css));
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
    clearTimeout(this.#patience);
    bar.toggleAttribute("hidden", true); // unlike the property, this writes only a change
    if (!busy) return;
    this.#patience = setTimeout(() => {
      bar.hidden = false;
    }, PATIENCE_MS);
  }

  /** How much of the work is done, from 0 to 1, if that is known. */
  set progress(done: number | undefined) {
    const bar = find<HTMLProgressElement>(this.root, "progress");
    if (done === undefined) bar.removeAttribute("value");
    else bar.value = done;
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

  show({ response, parts }: Answer): void {
    const pane = this.part("pane");
    const turned = this.app.dataset.tab !== (response.view.tab ?? "graph");
    const focusWasInView = this.root.activeElement?.closest(".graphs, .pane");
    const focusWasInTimeline = this.root.activeElement?.closest(".timeline");
    this.#fitted = !response.view.expand;
    this.app.dataset.tab = response.view.tab ?? "graph";
    if (turned && focusWasInView) this.focusView();
    if (response.graphs) this.app.classList.toggle("comparing", response.graphs.length > 1);
    for (const region of this.root.querySelectorAll<HTMLElement>("[data-part]")) {
      const content = parts[region.dataset.part ?? ""];
      if (content !== undefined) this.#write(region, content);
    }
    this.#viewports.forEach((viewport, side) => {
      const svg = parts[`graph${side}`];
      if (svg !== undefined) viewport.draw(svg, parts[`map${side}`] ?? "", response.graphs?.[side]);
      viewport.mark((response.marks ?? []).filter((mark) => mark.side === side));
    });
    for (const { side, selector } of response.focus ?? []) this.#viewports[side]?.reveal(selector);
    if (parts.pane && turned) pane.scrollTo(0, 0);
    if (parts.rows !== undefined) markRows(pane, parts.rows);
    else if (parts.pane && (turned || !focusWasInTimeline)) {
      this.#scrollToSelection(pane);
    }
    this.#clicked = undefined;
    if (parts.side !== undefined && (response.view.selected || response.view.step)) this.part("side").scrollTop = 0;
  }

  #scrollToSelection(pane: HTMLElement): void {
    const row = pane.querySelector<HTMLElement>(".target") ?? pane.querySelector<HTMLElement>(".selected");
    scrollWithin(pane, row);
    const wasClicked = this.#clicked !== undefined && row?.dataset.op === this.#clicked;
    if (!wasClicked) scrollAcross(pane, row?.querySelector(".words"));
  }

  /** The bars of buttons and menus are often the same for the next plan, and menus are slow to build. */
  #write(region: HTMLElement, content: string): void {
    if (this.#bars.get(region) === content) {
      resetMenus(region);
      return;
    }
    if (region.matches(".tabs, .buttons")) this.#bars.set(region, content);
    replace(this.root, region, content);
  }

  focusView(): void {
    find(this.root, this.app.dataset.tab === "graph" ? ".frame" : ".pane").focus({ preventScroll: true });
  }

  /** After an action that did not happen, the menus go back to what the picture shows. */
  resetMenus(): void {
    for (const bar of this.#bars.keys()) resetMenus(bar);
  }

  /** Unfolds a finding and folds the others, if the list has it. */
  showFinding(side: number, id: string): void {
    const list = this.part("side");
    const findings = [...list.querySelectorAll<HTMLDetailsElement>("details.finding")];
    const wanted = findings.find((finding) => finding.dataset.id === `${side}-${id}`);
    if (!wanted) return;
    for (const finding of findings) finding.open = finding === wanted;
    scrollWithin(list, wanted);
  }

  showDialog(content: string): void {
    const dialog = find<HTMLDialogElement>(this.root, "dialog.reading");
    const body = this.part("dialog");
    replace(this.root, body, content);
    if (!dialog.open) dialog.showModal();
    body.scrollTop = 0;
    scrollWithin(body, body.querySelector(".target"));
    body.querySelector<HTMLElement>(".proof .code button")?.click();
  }
}
