// The workbench as other people's pages have it. Planscope's own page needs none of this, and does not download it.

import { styleSheet } from "./dom.ts";
import css from "./embedded-workbench.css";
import type { View } from "./protocol.ts";
import { Workbench } from "./workbench.ts";

const sheet = styleSheet(css);

export class EmbeddedWorkbench extends Workbench {
  readonly #root: ShadowRoot | null;

  constructor(host: HTMLElement, view?: () => View) {
    super(host, view);
    this.#root = host.shadowRoot;
    this.#root?.adoptedStyleSheets.push(sheet);
  }

  /** Draws its text again if the last try ended with no picture: a download failed, or the drawing was cancelled. */
  async resume(): Promise<void> {
    if (this.stored.text && !this.#root?.querySelector('.app[data-state="drawn"]')) await this.desk.reopen();
  }
}
