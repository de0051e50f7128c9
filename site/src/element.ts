// The <plan-scope> element of Planscope's own page, which is always the workbench. embed.ts has that of other pages.

import type { PlanScopeElement } from "../planscope.d.ts";
import type { Desk } from "./desk.ts";
import type { Stored } from "./document.ts";
import { messageOf } from "./dom.ts";
import { engine, Workbench } from "./workbench.ts";

export class PlanScope extends HTMLElement implements PlanScopeElement {
  readonly #workbench = new Workbench(this);
  readonly desk: Desk = this.#workbench.desk;

  connectedCallback(): void {
    engine.prepare().catch((error) => this.fail(messageOf(error)));
  }

  get text(): string {
    return this.stored.text;
  }

  get stored(): Stored {
    return this.desk.stored;
  }

  show(text: string, after = ""): Promise<boolean> {
    return this.#workbench.show(text, after);
  }

  fail(message: string): void {
    this.#workbench.fail(message);
  }

  act(action: string, argument = "", side = -1): Promise<boolean> {
    return this.#workbench.act(action, argument, side);
  }
}

customElements.define("plan-scope", PlanScope);
