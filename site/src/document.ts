// What a document is made of. The history, the tab's storage and links ask here, and name none of its texts.

import type { Question, View } from "./protocol.ts";

export interface Stored {
  text: string;
  after?: string;
  view: View;
}

/** All that the user gave. A text that is missing is empty. */
function everyText({ text, after = "" }: Stored): string[] {
  return [text, after];
}

/** Takes a document out of JSON that was stored, and throws if it holds none. */
export function parseDocument(json: string): Stored {
  const { text, after, view } = JSON.parse(json);
  if (typeof text !== "string" || typeof (after ?? "") !== "string") throw new TypeError("this is no document");
  return { text, after: after ?? undefined, view: view ?? {} };
}

export function blankDocument(): Stored {
  return { text: "", view: {} };
}

export function isBlank(stored: Stored): boolean {
  return everyText(stored).every((text) => text.trim() === "");
}

export function characters(stored: Stored): number {
  return everyText(stored).reduce((sum, text) => sum + text.length, 0);
}

export function sameTexts(a: Stored, b: Stored): boolean {
  const others = everyText(b);
  return everyText(a).every((text, i) => text === others[i]);
}

/** The parts of a view that say which plans are read from the texts. The rest is a way of looking at them. */
const READING = ["engine", "plan", "afterPlan", "pair"] as const;

export function sameDocument(a: Stored, b: Stored): boolean {
  // A field that is missing means the same as one that is empty or zero.
  return sameTexts(a, b) && READING.every((field) => (a.view[field] || 0) === (b.view[field] || 0));
}

/** Whether a view may name operators, stages, findings or plans by their numbers, which an edit can change. */
export function pointsIntoPlan({ selected, finding, step, folds, notes, question, plan, afterPlan }: View): boolean {
  return [selected, finding, step, folds, notes, question, plan, afterPlan].some(Boolean);
}

export function questionsOf({ question, moreQuestions = [] }: View): Question[] {
  return question ? [question, ...moreQuestions] : moreQuestions;
}
