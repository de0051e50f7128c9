// The report that Go wrote on a workload, and the table in it whose keys are being tried.

import { find } from "./dom.ts";

export class WorkloadReport {
  readonly #root: ShadowRoot;
  #table = "";

  constructor(root: ShadowRoot) {
    this.#root = root;
  }

  get table(): string {
    return this.#table;
  }

  /** Shows a report, or with "" the invitation to drop plans. The chosen table and the focus stay. */
  show(html: string): void {
    const root = this.#root;
    const report = find(root, ".report");
    const hadFocus = report.contains(root.activeElement);
    const focusedKey = root.activeElement?.getAttribute("data-key");
    report.innerHTML = html;
    find(root, ".empty").hidden = html !== "";
    for (const element of this.#all("[data-needs-report]")) element.hidden = html === "";
    find(root, "details").hidden = !report.querySelector(".whatif");
    const form = this.choose(this.#table);
    if (!hadFocus) return;
    const keys = [...(form?.querySelectorAll<HTMLElement>("[data-key]") ?? [])];
    const control = keys.find((key) => key.dataset.key === focusedKey) ?? keys[0] ?? find(root, ".body");
    control.focus({ preventScroll: true });
  }

  /** Shows one table's keys, and returns their form. */
  choose(table: string): HTMLElement | undefined {
    this.#table = table;
    const forms = this.#all("[data-for]");
    for (const form of forms) form.hidden = form.dataset.for !== table;
    for (const box of this.#all("[data-table]")) box.classList.toggle("chosen", box.dataset.table === table);
    for (const menu of this.#all<HTMLSelectElement>("[data-choose]")) {
      menu.value = table;
      if (menu.selectedIndex < 0) menu.selectedIndex = 0; // the table is another engine's
    }
    return forms.find((form) => !form.hidden);
  }

  #all<T extends Element = HTMLElement>(selector: string): T[] {
    return [...this.#root.querySelectorAll<T>(selector)];
  }
}
