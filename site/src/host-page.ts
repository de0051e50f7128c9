// When an embedded element may start its work in someone else's page.

import { documentParsed } from "./scripts.ts";

/**
 * A script in the head defines the element before its text is parsed. And until Docusaurus has hydrated its page,
 * React takes any node that is added or moved for an error.
 */
export const pageReady: Promise<void> = documentParsed().then(async () => {
  const html = document.documentElement;
  while (html.dataset.hasHydrated === "false") {
    await new Promise((done) => new MutationObserver(done).observe(html, { attributeFilter: ["data-has-hydrated"] }));
  }
});

let background: Promise<unknown> = new Promise((done) => {
  if (document.readyState === "complete") done(undefined);
  else addEventListener("load", done);
});

/**
 * A browser cannot wait for a drawing before it prints. So elements that are far from sight are drawn too: once the
 * page has loaded, and one at a time, so that one that is scrolled near has little to wait for.
 */
export function inBackground(draw: () => Promise<void>): void {
  background = background.then(draw);
}
