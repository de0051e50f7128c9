// planscope.js: defines <plan-scope> for other people's pages.
//
// It is small, because a figure that was drawn ahead of time needs no more. What draws, and the workbench, are in
// figure-tools.ts, which is loaded when an element has only text or when the reader acts.

import type { PlanScopeElement } from "../planscope.d.ts";
import { gatherStrays, inlineText, prerenderedFigure, viewAttributes } from "./authored.ts";
import { textsOf } from "./comparing.ts";
import { messageOf } from "./dom.ts";
import type { EmbeddedWorkbench } from "./embedded-workbench.ts";
import { watchFences } from "./fences.ts";
import { Figure } from "./figure.ts";
import type { Drafter } from "./figure-tools.ts";
import { inBackground, pageReady } from "./host-page.ts";
import { holdLinkTarget, watchReader } from "./link-target.ts";
import { loadTools } from "./on-demand.ts";
import { PlanPlayground } from "./playground.ts";
import type { Size } from "./shapes.ts";
import { fitToSlide } from "./slides.ts";

/** For an element that has no width yet, as on a hidden slide. */
const USUAL_WIDTH = 688;
/** A figure is drawn again when its room has changed by more than this part, and has then rested for REST_MS. */
const SLACK = 0.02;
const REST_MS = 150;

/** A bare number counts pixels. */
function cssLength(value: string | null): string | null {
  return value && /^\d+$/.test(value) ? `${value}px` : value;
}

class PlanScope extends HTMLElement implements PlanScopeElement {
  static observedAttributes = ["src", "after-src", "height", "editable", "theme", ...viewAttributes];

  readonly #root = this.attachShadow({ mode: "open" });
  /** The element is a figure until its attributes ask for the workbench in its place. */
  #figure: Figure | undefined = new Figure(this.#root, {
    explore: () => void this.#explore(),
    reveal: () => void this.#reveal(),
    ask: (question) => void this.#ask(question),
    choose: (choice) => void this.#choose(choice),
    unfold: (side, key) => void this.#unfold(side, key),
  });
  #workbench: EmbeddedWorkbench | undefined;
  #drafter: Drafter | undefined;
  /** The figure's plan, and perhaps one to compare it with. A new array for each new input. */
  #texts: string[] = [];
  #prerendered = false;
  #started = false;
  /** That the figure was drawn for, if it was drawn here. */
  #room: Size | undefined;
  #resting: ReturnType<typeof setTimeout> | undefined;
  readonly #near = new IntersectionObserver((entries) => this.#approached(entries), { rootMargin: "600px" });
  readonly #size = new ResizeObserver(() => this.#resized());

  async connectedCallback(): Promise<void> {
    await pageReady;
    if (!this.isConnected) return;
    this.#size.observe(this);
    fitToSlide(this);
    if (this.#started) return this.#workbench?.resume();
    gatherStrays(this);
    if (this.#takePrerendered()) return;
    this.#near.observe(this);
    inBackground(() => this.#start());
  }

  disconnectedCallback(): void {
    this.#near.disconnect();
    this.#size.disconnect();
    // An element that is only being moved is connected again by now.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#workbench?.release();
      this.#drafter?.release();
      // Releasing cancelled a drawing that was under way, so that starts anew if the element comes back.
      if (!this.#workbench && !this.#figure?.drawn) this.#started = false;
      if (this.#room) this.#room = { width: 0, height: 0 };
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "height") this.style.setProperty("--height", cssLength(value));
    if (name === "theme") this.#figure?.followTheme();
    if (!this.#started || old === value || name === "theme") return;
    this.#prerendered = false;
    this.#restart();
    if (name.endsWith("src") || (!this.#workbench && this.#texts.length === 0)) void this.#load();
    else if (!this.#workbench) void this.#draw(this.#texts);
    else if (viewAttributes.includes(name)) this.#workbench.restart();
  }

  get text(): string {
    return this.#workbench?.stored.text ?? this.#texts[0] ?? "";
  }

  show(text: string, after = ""): Promise<boolean> {
    this.#started = true;
    this.#drafter?.release();
    this.#restart();
    return this.#draw(textsOf(text, after));
  }

  /** Forgets what the reader did, since the author has changed what is shown. */
  #restart(): void {
    this.#drafter?.restart();
    this.#figure?.forgetAnswer();
  }

  /** In a pre-rendered figure, view and step are where the workbench opens. */
  get #wantsWorkbench(): boolean {
    const names = this.#prerendered ? ["height", "editable"] : ["height", "editable", "view", "step"];
    return !!this.#workbench || names.some((name) => this.hasAttribute(name));
  }

  /** Moves the figure that came with the page into the shadow root, out of reach of the page's styles. */
  #takePrerendered(): boolean {
    const written = prerenderedFigure(this);
    this.#prerendered = !!written;
    if (!written || this.#wantsWorkbench) return false;
    this.#started = true;
    this.#texts = [inlineText(this, false), inlineText(this, true)].filter((text) => text.trim());
    this.#figure?.show(written, this.#texts.length > 0);
    return true;
  }

  #approached(entries: IntersectionObserverEntry[]): void {
    if (entries.some((entry) => entry.isIntersecting)) void this.#start();
  }

  async #start(): Promise<void> {
    this.#near.disconnect();
    if (this.#started || !this.isConnected) return;
    this.#started = true;
    const loaded = this.#load();
    // A slow src must not hold up the elements behind it.
    if (!this.hasAttribute("src")) await loaded;
  }

  /** Puts the workbench in the figure's place if the attributes ask for that. Only then is there no drafter. */
  async #equip(): Promise<Drafter | undefined> {
    const { Drafter, EmbeddedWorkbench } = await loadTools();
    if (!this.#wantsWorkbench) {
      this.#drafter ??= new Drafter(this);
      return this.#drafter;
    }
    this.#drafter?.release();
    this.#figure = undefined;
    this.#workbench ??= new EmbeddedWorkbench(this);
    return undefined;
  }

  async #load(): Promise<void> {
    const before = this.#texts;
    const src = this.getAttribute("src");
    this.#figure?.clear();
    this.#figure?.say(src ? `Loading the plan from ${src}…` : "Drawing the plan…");
    this.#room = undefined;
    try {
      const drafter = await this.#equip();
      if (before !== this.#texts) return;
      if (!drafter) return await this.#workbench?.load();
      const texts = await drafter.load();
      if (texts && before === this.#texts) await this.#draw(texts);
    } catch (error) {
      if (before !== this.#texts) return;
      this.#texts = [];
      this.#figure?.fail(messageOf(error), () => void this.#load());
    }
  }

  async #draw(texts: string[]): Promise<boolean> {
    const isNew = texts !== this.#texts;
    this.#texts = texts;
    try {
      const drafter = await this.#equip();
      if (texts !== this.#texts) return false;
      if (!drafter) return (await this.#workbench?.show(texts[0] ?? "", texts[1])) ?? false;
      this.#room = { width: this.clientWidth || USUAL_WIDTH, height: this.#figure?.fit().height ?? 0 };
      const written = await drafter.draw(texts, this.#room);
      if (!written || texts !== this.#texts) return false;
      this.#figure?.show(written, true);
      this.#resized(); // the room may have changed meanwhile, or have been a guess
      return true;
    } catch (error) {
      if (texts !== this.#texts) return false;
      if (isNew) this.#figure?.clear();
      // Go would refuse the same text again, but a download may work next time.
      if (error instanceof Error && error.name === "Refusal") this.#figure?.say(messageOf(error), "alert");
      else this.#figure?.fail(messageOf(error), () => void this.#draw(texts));
      return false;
    }
  }

  #resized(): void {
    holdLinkTarget(this);
    this.#figure?.followTheme(); // while an element is hidden, its probe has no transitions
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.#refit(), REST_MS);
  }

  #refit(): void {
    const figure = this.#figure;
    if (!figure?.drawn || this.clientWidth === 0 || this.#texts.length === 0) return;
    const { height, legible } = figure.fit();
    const room = this.#room;
    const differs = (now: number, was: number): boolean => Math.abs(now - was) > SLACK * was;
    // A pre-rendered figure is drawn again only as a last resort, since that takes a download.
    const outgrown = room ? differs(this.clientWidth, room.width) || differs(height, room.height) : !legible;
    if (outgrown) void this.#draw(this.#texts);
  }

  /** Does what the reader asked for, which may first need a download. */
  async #onRequest(work: (drafter: Drafter, figure: Figure) => Promise<unknown>): Promise<void> {
    const figure = this.#figure;
    figure?.say("Loading Planscope…");
    try {
      const drafter = await this.#equip();
      if (drafter && figure) await work(drafter, figure);
    } catch (error) {
      figure?.fail(messageOf(error), () => void this.#onRequest(work));
    }
  }

  #explore(): Promise<void> {
    return this.#onRequest((drafter, figure) => {
      figure.say("");
      return drafter.explore(this.#root, this.#texts, figure.theme);
    });
  }

  #reveal(): Promise<void> {
    return this.#onRequest((drafter) => {
      drafter.reveal();
      return this.#draw(this.#texts);
    });
  }

  #ask(question: number): Promise<void> {
    return this.#onRequest((drafter, figure) => {
      drafter.ask(question);
      figure.forgetAnswer();
      return this.#draw(this.#texts);
    });
  }

  #choose(choice: number): Promise<void> {
    return this.#onRequest((drafter) => {
      drafter.choose(choice);
      return this.#draw(this.#texts);
    });
  }

  #unfold(side: number, key: string): Promise<void> {
    return this.#onRequest((drafter) => {
      drafter.unfold(side, key);
      return this.#draw(this.#texts);
    });
  }
}

// Pasted embed code brings a script tag each time.
if (!customElements.get("plan-scope")) {
  customElements.define("plan-scope", PlanScope);
  customElements.define("plan-playground", PlanPlayground);
  watchReader();
  void pageReady.then(watchFences);
}
