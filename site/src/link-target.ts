// A link to a place in a page scrolls there before the figures above it are drawn. They then change their height,
// and would push that place out of sight. So it is held until the reader takes over.

/** The address at which the reader took over. Following another link holds its target again. */
let leftAt = "";

function leave(): void {
  leftAt = location.href;
}

function linkTarget(): HTMLElement | null {
  if (leftAt === location.href || !location.hash) return null;
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null; // a stray % in the address
  }
}

export function watchReader(): void {
  // After a reload or Back, the browser returns to where the reader was, and not to the target.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation?.type !== "navigate") leave();
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, leave, { capture: true, passive: true });
  // A scroll bar sends none of those.
  addEventListener("scrollend", () => {
    const top = linkTarget()?.getBoundingClientRect().top ?? 0;
    if (top < -1 || top > innerHeight) leave();
  });
}

/** Call this when an element has changed its size. */
export function holdLinkTarget(element: Element): void {
  const target = linkTarget();
  const isBelow = target && element.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (isBelow) target.scrollIntoView({ behavior: "instant" });
}
