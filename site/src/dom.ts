// Small jobs on the DOM that several parts share.

/** Finds an element that the template is known to have. */
export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`the template has no ${selector}`);
  return element;
}

export function closest(event: Event, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
}

export function hasOpenDialog(...roots: (ParentNode | null)[]): boolean {
  return roots.some((root) => root?.querySelector("dialog[open]"));
}

/** A Content-Security-Policy blocks style elements, but not constructed sheets. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** Writes only a change. Even the same text costs a frame, and a graph that is ready then waits for the next. */
export function label(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Replaces a region's HTML, which Go has escaped, and leaves the focus on the same control if it is still there. */
export function replace(root: ShadowRoot, region: HTMLElement, html: string): void {
  const focused = root.activeElement;
  const hadFocus = focused instanceof HTMLElement && region.contains(focused) && focused !== region;
  region.innerHTML = html;
  if (!hadFocus) return;
  const controls = [...region.querySelectorAll<HTMLElement>("[data-act]")];
  const alike = controls.filter(({ dataset }) => dataset.act === focused.dataset.act);
  const identity = focused.dataset.key ? "key" : "arg"; // a control whose argument changes has a key that does not
  const same = alike.find(({ dataset }) => dataset[identity] === focused.dataset[identity]);
  const control = alike.length === 1 ? alike[0] : same;
  (control ?? region.closest<HTMLElement>("[tabindex]"))?.focus({ preventScroll: true });
}

/** Takes back what the user has chosen in a region's menus. */
export function resetMenus(region: HTMLElement): void {
  for (const option of region.querySelectorAll("option")) {
    if (option.selected !== option.defaultSelected) option.selected = option.defaultSelected;
  }
}

/**
 * Scrolls an element into the middle of its box. scrollIntoView would scroll the host's page too.
 * covered is the height of a heading that stays at the top.
 */
export function scrollWithin(box: Element, element: Element | null, covered = 0): void {
  if (!element) return;
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top >= outer.top + covered && inner.bottom <= outer.bottom) return;
  box.scrollTop += inner.top - outer.top - Math.max((outer.height - inner.height) / 2, covered + 8);
}

/** Scrolls sideways until the start of an element can be read. */
export function scrollAcross(box: Element, element: Element | null | undefined): void {
  const gutter = 64; // for line numbers, which stay in sight
  const enough = 320;
  if (!element) return;
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const left = inner.left - outer.left;
  if (left >= gutter - 12 && left + Math.min(inner.width, enough) <= box.clientWidth) return;
  box.scrollLeft += left - Math.max(gutter, box.clientWidth / 5);
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Copies text, and says on the button whether that worked. Plain HTTP has no clipboard, and a frame may be denied it. */
export async function copy(button: HTMLElement, text: string): Promise<boolean> {
  button.dataset.label ??= button.textContent;
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = false;
  }
  button.textContent = copied ? "Copied" : "Blocked: copy it by hand";
  setTimeout(() => {
    button.textContent = button.dataset.label ?? "";
  }, 2000);
  return copied;
}

/** Copies the SQL that a Copy button follows, or else selects it. */
export async function copyCode(button: HTMLElement): Promise<void> {
  const code = button.previousElementSibling;
  if (!(code instanceof HTMLElement)) return;
  const { exact } = code.dataset; // if it has characters that are not shown
  if (await copy(button, exact ? decodeURIComponent(exact) : code.textContent)) return;
  code.hidden = false;
  getSelection()?.selectAllChildren(code);
}

/** Not toLocaleString, whose first call holds up a paste for 10 ms. */
export function sizeOf({ length }: string): string {
  if (length < 1000) return `${length} characters`;
  return length < 999_500 ? `${Math.round(length / 1000)} kB` : `${(length / 1e6).toFixed(1)} MB`;
}
