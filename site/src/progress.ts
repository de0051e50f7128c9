// The lessons of the course that the student has passed. The page keeps them, and tells its element by data-passed.
//
// Version 1 is the JSON {"version": 1, "passed": [id, …]}. Every version must be read for ever: add the next beside
// it, and keep its fixture in testdata/stored.

import { withStorage } from "./theme.ts";

const KEY = "planscope:course";

export function keepProgress(scope: HTMLElement): void {
  /** Storage is read each time, since another tab may have added to it. Where it is blocked, the element remembers. */
  function update(lesson?: string): void {
    let stored = { version: 1, passed: scope.dataset.passed?.split(" ") ?? [] };
    withStorage((storage) => {
      const json = storage.getItem(KEY);
      stored = { version: 1, passed: [] };
      const found = JSON.parse(json ?? "{}");
      if (found.version > 1 || Array.isArray(found.passed)) stored = found;
    });
    if (stored.version > 1) return; // a newer Planscope's, which must not be overwritten
    if (lesson && !stored.passed.includes(lesson)) {
      stored.passed.push(lesson);
      withStorage((storage) => storage.setItem(KEY, JSON.stringify(stored)));
    }
    scope.dataset.passed = stored.passed.join(" ");
  }

  scope.addEventListener("plan-change", () => {
    const lesson = scope.shadowRoot?.querySelector<HTMLElement>("[data-passed]")?.dataset.passed;
    if (lesson) update(lesson);
  });
  // This captures, so that it runs before the element asks for the list.
  scope.shadowRoot?.addEventListener(
    "click",
    ({ target }) => {
      if (!(target instanceof Element && target.matches("[data-act=lessons]"))) return;
      if (target.hasAttribute("data-forget")) {
        delete scope.dataset.passed;
        withStorage((storage) => storage.removeItem(KEY));
      }
      update();
    },
    true,
  );
}
