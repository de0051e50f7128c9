// Turns the fenced "explain" blocks of Markdown tools into elements, whenever they arrive.
//
// A block stays where it is, hidden, and the element goes after it. The block may belong to a framework such as
// React, which fails if its nodes are taken away, and which may change or remove it later.

const FENCED = [
  "pre > code:is(.language-explain, .lang-explain, .explain)",
  "pre:is(.explain, .language-explain)",
  ":is(.language-explain, .highlight-explain, .highlight.explain) pre:not(.linenodiv *)",
].join();

/** What a tool puts around a block's pre: a frame, with a title or a copy button. */
const FRAME = "div:is(.language-explain, .highlight-explain, .highlight.explain)";

const elements = new Map<HTMLElement, { element: HTMLElement; text: string }>();

/** Highlighters end a line with a br, or give it a row of a table. */
function textOf(pre: Element): string {
  const copy = (pre.querySelector("code") ?? pre).cloneNode(true) as Element;
  for (const number of copy.querySelectorAll(".linenos, .hljs-ln-numbers")) number.remove();
  for (const line of copy.querySelectorAll("br, tr")) line.after("\n");
  return copy.textContent;
}

function convert(): void {
  const blocks = new Map<HTMLElement, string>();
  for (const found of document.querySelectorAll(FENCED)) {
    const pre = found.closest("pre");
    if (pre && !pre.closest("plan-scope")) blocks.set(pre.closest<HTMLElement>(FRAME) ?? pre, textOf(pre));
  }
  for (const [block, { element, text }] of elements) {
    if (blocks.get(block) === text) continue;
    element.remove();
    elements.delete(block);
    block.style.removeProperty("display");
  }
  for (const [block, text] of blocks) {
    if (elements.has(block)) continue;
    // A slide deck copies its slides, for print or for a phone, and the copy of an element is nobody's.
    if (block.nextElementSibling?.matches("plan-scope[data-fenced]")) block.nextElementSibling.remove();
    const element = document.createElement("plan-scope");
    element.toggleAttribute("data-fenced");
    element.appendChild(document.createElement("pre")).textContent = text;
    block.style.setProperty("display", "none", "important");
    block.after(element);
    elements.set(block, { element, text });
  }
}

export function watchFences(): void {
  let waiting = false;
  const observer = new MutationObserver(() => {
    if (waiting) return;
    waiting = true;
    // Once for a burst of changes, and after the script that makes them has finished.
    setTimeout(() => {
      waiting = false;
      convert();
    });
  });
  observer.observe(document, { childList: true, characterData: true, subtree: true });
  convert();
}
