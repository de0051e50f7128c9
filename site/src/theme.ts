// The page's theme. It follows the system until the user chooses, and then stays as chosen.

const KEY = "planscope:theme";

function systemTheme(): string {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

/** The theme that a workbench is shown in. */
export function themeOf(scope: HTMLElement): string {
  return scope.getAttribute("theme") || systemTheme();
}

export function setUpTheme(toggle: HTMLElement, scope: HTMLElement): void {
  const apply = (theme: string | null): void => {
    if (theme !== "light" && theme !== "dark") return;
    scope.setAttribute("theme", theme);
    document.documentElement.dataset.theme = theme;
  };
  toggle.addEventListener("click", () => {
    const theme = themeOf(scope) === "dark" ? "light" : "dark";
    apply(theme);
    // Going back to the system's theme follows the system again.
    withStorage((storage) => (theme === systemTheme() ? storage.removeItem(KEY) : storage.setItem(KEY, theme)));
  });
  withStorage((storage) => apply(storage.getItem(KEY)));
}

export function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Where storage is blocked, the choice lasts until a reload.
  }
}
