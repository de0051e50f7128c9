// The menus of the top row. Each is a button that shows the items after it. Until a plan is drawn there is room for the
// items themselves, and element.css shows them in the menus' place.

import { find } from "./dom.ts";

export function setUpMenu(menu: HTMLElement, app: HTMLElement): void {
  const opener = find(menu, "[aria-expanded]");
  const isOpen = (): boolean => opener.ariaExpanded === "true";
  const close = (): void => {
    if (isOpen()) opener.ariaExpanded = "false";
  };
  // An item that is hidden loses the focus, and a dialog that it opened could not give that back.
  const leave = (): void => {
    if (isOpen()) opener.focus();
    close();
  };

  menu.addEventListener(
    "click",
    ({ target }) => {
      if (target === opener) opener.ariaExpanded = String(!isOpen());
      else if (target instanceof Element && target.matches("button, a")) leave();
    },
    true,
  );
  menu.addEventListener("change", leave);
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isOpen()) return;
    event.stopPropagation(); // or it would clear the selection too
    leave();
  });
  for (const type of ["pointerdown", "focusin"]) {
    app.addEventListener(type, (event) => event.composedPath().includes(menu) || close(), true);
  }
}
