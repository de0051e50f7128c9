// The dialog of saved plans.

import { download, find } from "./dom.ts";
import type { PlanScope } from "./element.ts";
import * as saved from "./saved.ts";
import { pack, storageProblem, unpack } from "./stored.ts";

export function setUpShelf(dialog: HTMLDialogElement, opener: HTMLElement, scope: PlanScope): void {
  const list = find(dialog, "ul");
  const status = find(dialog, "[role=status]");
  const form = find<HTMLFormElement>(dialog, "form");
  const field = find<HTMLInputElement>(form, "input");
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
  let working = false;
  /** The plan's own name, as it was last put into the field. */
  let offered = "";

  /** Does one thing at a time, so that a double click does it once. */
  async function attempt(work: () => unknown): Promise<void> {
    if (working) return;
    working = true;
    try {
      status.textContent = "";
      await work();
      refresh();
    } catch (error) {
      status.textContent = storageProblem(error);
    } finally {
      working = false;
    }
  }

  /** Firefox asks the user, so the answer is not waited for. Plain HTTP has no storage manager. */
  async function showPersistence(ask: "persist" | "persisted"): Promise<void> {
    const safe = await navigator.storage?.[ask]().catch(() => false);
    find(dialog, ".lasting").hidden = !safe;
    find(dialog, ".fragile").hidden = !!safe;
  }

  function button(label: string, description: string, work: () => unknown): HTMLElement {
    const element = Object.assign(document.createElement("button"), { textContent: label, ariaLabel: description });
    element.addEventListener("click", () => attempt(work));
    return element;
  }

  function row(name: string): HTMLElement {
    const open = async (): Promise<void> => {
      void scope.desk.take(await unpack(saved.get(name)));
      dialog.close();
    };
    const rename = (): void => {
      const wanted = prompt(`A new name for “${name}”`, name)?.trim();
      if (wanted && wanted !== name) status.textContent = `Renamed to “${saved.rename(name, wanted)}”.`;
    };
    const remove = (): void => {
      if (confirm(`Delete “${name}”?`)) saved.remove(name);
    };
    const item = document.createElement("li");
    item.append(
      button(name, `Open ${name}`, open),
      button("Rename", `Rename ${name}`, rename),
      button("Delete", `Delete ${name}`, remove),
    );
    return item;
  }

  function refresh(): void {
    const names = saved.names();
    list.replaceChildren(...names.map(row));
    find<HTMLButtonElement>(dialog, "#export").disabled = names.length === 0;
  }

  async function save(): Promise<void> {
    if (!scope.text.trim()) throw new Error("There is nothing to save yet. Paste a plan first.");
    const name = saved.add(field.value.trim(), await pack(scope.stored));
    status.textContent = `Saved as “${name}”.`;
    form.reset();
    void showPersistence("persist");
  }

  async function importFile(file: Blob): Promise<void> {
    const { added, present, failed } = await saved.importAll(await file.text());
    const said = [
      `Imported ${added} of ${added + present + failed.length}.`,
      present > 0 ? `${present} already here.` : "",
      ...failed,
    ];
    status.textContent = said.join(" ");
    void showPersistence("persist");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(save);
  });
  find(dialog, "#export").addEventListener("click", () =>
    attempt(() => download("planscope-saved.json", new Blob([saved.exportAll()], { type: "application/json" }))),
  );
  find(dialog, "#import").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (file) void attempt(() => importFile(file));
    picker.value = "";
  });
  addEventListener("storage", (event) => {
    if (event.storageArea !== localStorage) return;
    try {
      const moved = saved.reconcile(event);
      if (moved) status.textContent = `Saved as “${moved.instead}”, since another tab just took “${moved.taken}”.`;
      if (dialog.open) refresh();
    } catch (error) {
      scope.fail(`Another tab took the name of the plan that you saved, so save it again. ${storageProblem(error)}`);
    }
  });
  opener.addEventListener("click", () => {
    const name = scope.desk.history.current.name?.slice(0, field.maxLength) ?? "";
    if (!field.value || field.value === offered) field.value = name;
    offered = name;
    dialog.showModal();
    void attempt(() => undefined); // lists the plans, or says that storage is blocked
    void showPersistence("persisted");
  });
}
