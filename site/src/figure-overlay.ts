// The full workbench, over the page that a figure is in.

import { sameTexts } from "./document.ts";
import { find } from "./dom.ts";
import { EmbeddedWorkbench } from "./embedded-workbench.ts";
import type { View } from "./protocol.ts";

export class Overlay {
  readonly #dialog = document.createElement("dialog");
  readonly #host: HTMLElement;
  readonly workbench: EmbeddedWorkbench;

  constructor(root: ShadowRoot, view: () => View) {
    const dialog = this.#dialog;
    dialog.ariaLabel = "Planscope";
    dialog.innerHTML = '<button type="button">Close</button><div></div>';
    root.append(dialog);
    this.#host = find(dialog, "div");
    this.workbench = new EmbeddedWorkbench(this.#host, view);
    find(dialog, "button").onclick = () => dialog.close();
    // Nothing that happens here is for the page behind: not its shortcuts, a slide deck's swipes, or its scrolling.
    for (const type of ["keydown", "keypress", "keyup", "pointerdown", "touchstart"]) {
      dialog.addEventListener(type, (event) => event.stopPropagation());
    }
    dialog.addEventListener("keydown", (event) => this.#escape(event), { capture: true });
  }

  async open(texts: string[], theme: string): Promise<void> {
    const dialog = this.#dialog;
    const [text = "", after = ""] = texts;
    this.#host.setAttribute("theme", theme);
    dialog.style.colorScheme = theme;
    if (!dialog.open) dialog.showModal();
    if (sameTexts(this.workbench.stored, { text, after, view: {} })) await this.workbench.resume();
    else await this.workbench.show(text, after);
    this.workbench.focus();
  }

  /** Escape first leaves whatever the reader is in, such as a search or a selection, and then the overlay. */
  #escape(event: KeyboardEvent): void {
    const { selected, step } = this.workbench.stored.view;
    const isInside = event
      .composedPath()
      .some((node) => node instanceof Element && node.matches("input, select, .app dialog"));
    if (event.key !== "Escape" || selected || step || isInside) return;
    event.preventDefault();
    event.stopPropagation();
    this.#dialog.close();
  }
}
