// Elements on the slides of reveal.js. A page grows to hold a figure, but a slide cannot, so there an element takes
// the height that the slide's other content leaves. It takes it before anything is drawn, because the deck centres
// and paginates its slides by their height.

/** In pixels. On a slide that is already full, an element still gets this much. */
const LEAST_HEIGHT = 240;
/** Taller than any slide's content. */
const PROBE = 100_000;

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!shareHeight(target)) continue;
    // A browser reports an error if what is being observed changes its size here.
    observer.unobserve(target);
    requestAnimationFrame(() => observer.observe(target));
    dispatchEvent(new Event("resize")); // the deck centres the slide again
  }
});

/** Does nothing unless the element is on a slide. */
export function fitToSlide(element: HTMLElement): void {
  const slide = element.closest(".reveal .slides section");
  element.toggleAttribute("data-on-slide", slide !== null);
  if (!slide) return;
  observer.unobserve(slide); // observing anew reports its size
  observer.observe(slide);
}

function heightOfSlides(slide: Element): number {
  const deck = slide.closest(".reveal");
  if (!deck) return 0;
  const configured = getComputedStyle(deck).getPropertyValue("--slide-height");
  return configured.endsWith("px") ? Number.parseFloat(configured) : (slide.closest(".slides")?.clientHeight ?? 0);
}

/** Divides a slide's spare height among its elements. Returns whether that changed anything. */
function shareHeight(slide: Element): boolean {
  const styles = [...slide.querySelectorAll<HTMLElement>("plan-scope:not([height])")].map(({ style }) => style);
  const total = heightOfSlides(slide);
  if (styles.length === 0 || total === 0 || slide.clientHeight === 0) return false;
  const before = styles.map((style) => style.getPropertyValue("--height"));
  // With all of them very tall, the slide's height tells how many are stacked, and what else is above or below.
  for (const style of styles) style.setProperty("--height", `${PROBE}px`);
  const stacked = Math.max(Math.floor(slide.scrollHeight / PROBE), 1);
  const others = slide.scrollHeight % PROBE;
  const height = `${Math.max(Math.floor((total - others) / stacked), LEAST_HEIGHT)}px`;
  for (const style of styles) style.setProperty("--height", height);
  return before.some((old) => old !== height);
}
