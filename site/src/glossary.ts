// The search box of the glossary in Help.

/** Narrows the glossary to the entries that have all the words. */
export function filterTerms(page: HTMLElement, words: string): void {
  const wanted = words.toLowerCase().split(/\s+/);
  for (const entry of page.querySelectorAll<HTMLElement>(".terms > div")) {
    const text = entry.textContent.toLowerCase();
    entry.hidden = !wanted.every((word) => text.includes(word));
  }
}
