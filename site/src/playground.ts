// <plan-playground>: the course's playground, in someone else's page. Go writes all of it, for the setup that the
// attributes or a button name.

import { closest, find, messageOf, replace, styleSheet } from "./dom.ts";
import { pageReady } from "./host-page.ts";
import { loadTools } from "./on-demand.ts";
import css from "./playground.css";

export class PlanPlayground extends HTMLElement {
  static observedAttributes = ["orders", "customers", "hot", "partial"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #sheet = styleSheet(css);

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [this.#sheet];
    this.#root.innerHTML = "<div><slot>Loading the playground…</slot></div>";
    this.#root.addEventListener("click", (event) => {
      const setup = closest(event, "button")?.dataset.arg;
      if (setup !== undefined) void this.#play(setup);
    });
    // Space presses a button, and a slide deck would turn its page as well.
    this.addEventListener("keydown", (event) => event.key === " " && event.stopPropagation());
  }

  connectedCallback(): void {
    if (!this.#root.querySelector(".playground")) void this.#play(this.#authored());
  }

  attributeChangedCallback(): void {
    if (this.isConnected) void this.#play(this.#authored());
  }

  /** An attribute without a value means yes. */
  #authored(): string {
    const given = PlanPlayground.observedAttributes.filter((name) => this.hasAttribute(name));
    return given.map((name) => `${name}=${this.getAttribute(name) || "yes"}`).join(" ");
  }

  async #play(setup: string): Promise<void> {
    const place = find(this.#root, "div");
    try {
      await pageReady;
      const { playground = "", style = "" } = await (await loadTools()).askOnce("playground", setup);
      this.#root.adoptedStyleSheets = [this.#sheet, styleSheet(style)];
      replace(this.#root, place, playground);
    } catch (error) {
      const alert = Object.assign(document.createElement("p"), { role: "alert", textContent: messageOf(error) });
      const retry = Object.assign(document.createElement("button"), { textContent: "Try again" });
      retry.dataset.arg = setup;
      place.replaceChildren(alert, retry);
    }
  }
}
