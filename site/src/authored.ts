// What the author of a page gave an element: its attributes, its text and its notes.

import type { Loading } from "./loading.ts";
import { MAX_QUERY_BYTES, type Note, type Question, type View } from "./protocol.ts";

/** The attributes that choose the view. */
export const viewAttributes = [
  "engine",
  "plan",
  "after-plan",
  "pair",
  "side",
  "view",
  "heat",
  "direction",
  "expand",
  "selected",
  "step",
  "findings",
];

export function authoredView(host: HTMLElement): View {
  const get = (name: string): string | undefined => host.getAttribute(name) ?? undefined;
  const count = (name: string): number => Math.max(Number.parseInt(get(name) ?? "", 10) || 0, 0);
  return {
    engine: get("engine"),
    plan: Math.max(count("plan") - 1, 0),
    afterPlan: Math.max(count("after-plan") - 1, 0),
    side: get("side") === "after" ? 1 : 0,
    pair: host.hasAttribute("pair"),
    tab: get("view"),
    metric: get("heat"),
    sideways: get("direction") === "right",
    upright: get("direction") === "up",
    expand: get("expand"),
    selected: get("selected"),
    step: get("step") === "" ? 1 : count("step"),
    hideFindings: get("findings") === "hidden",
    notes: [...host.querySelectorAll("plan-note")].map(noteOf),
    question: questionOf(host),
  };
}

function sideOf(element: Element): number {
  return element.getAttribute("side") === "after" ? 1 : 0;
}

function proseOf(element: Element): string {
  const own = [...element.childNodes].filter((node) => node.nodeName !== "PLAN-FEEDBACK");
  return own
    .map((node) => node.textContent)
    .join("")
    .trim()
    .replace(/\s+/g, " ");
}

function noteOf(note: Element): Note {
  return { operator: note.getAttribute("operator") ?? "", text: proseOf(note), side: sideOf(note) };
}

function questionOf(host: HTMLElement): Question | undefined {
  const question = host.querySelector("plan-question");
  if (!question) return undefined;
  const feedback = [...question.querySelectorAll("plan-feedback")].map(noteOf);
  return { text: proseOf(question), answer: question.getAttribute("answer") ?? "", side: sideOf(question), feedback };
}

const REMARKS = "plan-note, plan-question";

/**
 * Markdown takes <plan-scope> for an inline tag and puts it in a paragraph. A <pre> ends a paragraph, so the browser
 * leaves the element empty, with its children after it. This brings them back.
 */
export function gatherStrays(host: HTMLElement): void {
  const paragraph = host.parentElement;
  if (paragraph?.localName !== "p" || host.nextSibling || host.hasAttribute("src") || inlineText(host, false).trim())
    return;
  for (let next = paragraph.nextElementSibling; next; next = paragraph.nextElementSibling) {
    const isPlan =
      next.localName === "pre" && (next.hasAttribute("data-after") || !host.querySelector("pre:not([data-after])"));
    const remarks = next.localName === "p" ? [...next.children].filter((child) => child.matches(REMARKS)) : undefined;
    if (isPlan || next.matches(REMARKS)) host.append(next);
    else if (!remarks) return;
    else {
      host.append(...remarks);
      if (next.childElementCount > 0 || next.textContent.trim()) return;
      next.remove();
    }
  }
}

/** Takes off the indentation that all lines have from the HTML around them. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .replace(/\n[ \t]+$/, "\n")
    .split("\n");
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/[^ \t]/)) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(indent)).join("\n");
}

export function inlineText(host: HTMLElement, after: boolean): string {
  const belongs = (node: Node): boolean =>
    node instanceof Element
      ? !node.matches(`${REMARKS}, style, figure.planscope, [slot]`) && node.hasAttribute("data-after") === after
      : node instanceof Text && !after;
  const nodes = [...host.childNodes].filter(belongs);
  // The space before a <pre> is not part of its first line.
  const pre = nodes.find((node) => node instanceof HTMLPreElement);
  if (pre?.hidden) return pre.textContent; // embed code has the text exactly
  return dedent(pre?.textContent ?? nodes.map((node) => node.textContent).join(""));
}

/** Stops reading once the limit is passed; Go then refuses the text by name. */
async function fetchPlan(url: string, { signal, progress }: Loading): Promise<Blob> {
  const response = await fetch(url, { signal }).catch(() => {
    const hint =
      location.protocol === "file:"
        ? "A page opened from a file needs the plan as inline text."
        : "Check the address and CORS.";
    throw new Error(`The plan at ${url} could not be fetched. ${hint}`);
  });
  if (!response.ok || !response.body)
    throw new Error(`The plan at ${url} could not be fetched (status ${response.status}).`);
  const expected = Number(response.headers.get("content-length"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output): void {
      output.enqueue(chunk);
      size += chunk.length;
      progress(size <= expected ? size / expected : undefined); // the length is that of a compressed body
      if (size > MAX_QUERY_BYTES) output.terminate();
    },
  });
  return new Response(response.body.pipeThrough(limit)).blob();
}

/** The plan, and the one to compare it with or "". */
export function authoredTexts(host: HTMLElement, loading: Loading): Promise<(string | undefined)[]> {
  // Markdown makes emphasis of the text between two count(*), and drops the stars.
  if (host.matches("p > *") && host.querySelector("pre :is(em, strong)")) {
    throw new Error("Markdown has changed this plan's text. Put the element inside a <div>, or use a fenced block.");
  }
  return Promise.all(
    ["src", "after-src"].map(async (attribute, i) => {
      const url = host.getAttribute(attribute);
      return url ? loading.decode(await fetchPlan(url, loading)) : inlineText(host, i === 1);
    }),
  );
}
