// What the author of a page gave an element: its attributes, its text and its notes.

import type { Written } from "./figure.ts";
import type { Origin } from "./loading.ts";
import type { Choice, Note, Question, View } from "./protocol.ts";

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
  const [question, ...moreQuestions] = [...host.querySelectorAll("plan-question")].map(questionOf);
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
    question,
    moreQuestions,
  };
}

function sideOf(element: Element): number {
  return element.getAttribute("side") === "after" ? 1 : 0;
}

function proseOf(element: Element): string {
  const own = [...element.childNodes].filter((node) => !/^(PLAN-FEEDBACK|PLAN-CHOICE|PRE)$/.test(node.nodeName));
  return own
    .map((node) => node.textContent)
    .join("")
    .trim()
    .replace(/\s+/g, " ");
}

function noteOf(note: Element): Note {
  const text = note.getAttribute("text") ?? proseOf(note);
  return { operator: note.getAttribute("operator") ?? "", text, side: sideOf(note) };
}

function choiceOf(choice: Element): Choice {
  const feedback = choice.querySelector("plan-feedback");
  return {
    text: noteOf(choice).text,
    right: choice.hasAttribute("right"),
    feedback: choice.getAttribute("feedback") ?? (feedback ? noteOf(feedback).text : ""),
    plan: choice.getAttribute("plan") ?? dedent(choice.querySelector("pre")?.textContent ?? ""),
  };
}

function questionOf(question: Element): Question {
  return {
    text: proseOf(question),
    answer: question.getAttribute("answer") ?? "",
    side: sideOf(question),
    feedback: [...question.querySelectorAll("plan-feedback:not(plan-choice *)")].map(noteOf),
    choices: [...question.querySelectorAll("plan-choice")].map(choiceOf),
  };
}

const REMARKS = "plan-note, plan-question";
/** The children that join a plan. */
const SUPPLEMENTS = "[data-sql]";

/**
 * Markdown takes <plan-scope> for an inline tag and puts it in a paragraph. A <pre> ends a paragraph, so the browser
 * leaves the element empty, with its children after it. This brings them back.
 */
export function gatherStrays(host: HTMLElement): void {
  const paragraph = host.parentElement;
  if (paragraph?.localName !== "p" || host.nextSibling) return;
  if (host.hasAttribute("src") || inlineText(host, false).trim()) return;
  for (let next = paragraph.nextElementSibling; next; next = paragraph.nextElementSibling) {
    const hasPlan = host.querySelector(`pre:not([data-after], ${SUPPLEMENTS})`);
    const isText = next.matches(hasPlan ? `pre:is([data-after], ${SUPPLEMENTS})` : "pre");
    if (isText || next.matches(REMARKS)) {
      host.append(next);
      continue;
    }
    // Remarks get a paragraph of their own. One that holds anything else is the page's again.
    if (next.localName !== "p") return;
    host.append(...next.querySelectorAll(`:scope > :is(${REMARKS})`));
    if (next.childElementCount > 0 || next.textContent.trim()) return;
    next.remove();
  }
}

/** The figure that embed code brings with it. Its first format has the style in an element, and later ones in a link. */
export function prerenderedFigure(host: HTMLElement): Written | undefined {
  const figure = host.querySelector(":scope > figure.planscope");
  const sheet = host.querySelector(':scope > :is(style, link[href^="data:text/css,"])');
  if (!figure || !sheet) return undefined;
  const address = sheet.getAttribute("href");
  return { figure, style: address ? decodeURIComponent(address.slice(address.indexOf(",") + 1)) : sheet.textContent };
}

/** Takes off the indentation that all lines have from the HTML around them. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .replace(/\n[ \t]+$/, "\n")
    .split("\n");
  let indent = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (line.trim()) indent = Math.min(indent, line.search(/[^ \t]/));
  }
  return lines.map((line) => line.slice(indent)).join("\n");
}

export function inlineText(host: HTMLElement, after: boolean): string {
  const belongs = (node: Node): boolean => {
    if (!(node instanceof Element)) return node instanceof Text && !after;
    const isOther = node.matches(`${REMARKS}, ${SUPPLEMENTS}, style, link, figure.planscope, [slot]`);
    return !isOther && node.hasAttribute("data-after") === after;
  };
  const nodes = [...host.childNodes].filter(belongs);
  // The space before a <pre> is not part of its first line.
  const pre = nodes.find((node) => node instanceof HTMLPreElement);
  if (pre?.hidden) return pre.textContent; // embed code has the text exactly
  return dedent(pre?.textContent ?? nodes.map((node) => node.textContent).join(""));
}

/** Where the plan is, and the one to compare it with or "". */
export function authoredOrigins(host: HTMLElement): Origin[] {
  // Markdown makes emphasis of the text between two count(*), and drops the stars.
  if (host.matches("p > *") && host.querySelector("pre :is(em, strong)")) {
    throw new Error("Markdown has changed this plan's text. Put the element inside a <div>, or use a fenced block.");
  }
  return ["src", "after-src"].map((attribute, side) => {
    const url = host.getAttribute(attribute);
    const plan = url ? { url } : inlineText(host, side === 1);
    const supplements = [...host.querySelectorAll(`:scope > ${SUPPLEMENTS}`)]
      .filter((child) => child.hasAttribute("data-after") === (side === 1) && child.textContent.trim())
      .map((child) => dedent(child.textContent));
    return supplements.length > 0 ? { plan, supplements, engine: authoredView(host).engine } : plan;
  });
}
