// What becomes of a document when one of its plans is replaced, dropped or moved to the other side.
// These work on refused texts too, which is why they are not asked of Go.

import { questionsOf, type Stored } from "./document.ts";
import type { Question, View } from "./protocol.ts";

/** 0 is the plan, or the one before; 1 is the one after. */
export type Side = 0 | 1;

export function textOf(stored: Stored, side: Side): string {
  return (side === 0 ? stored.text : stored.after) ?? "";
}

/** What Go is to read: one text, or two to compare. */
export function textsOf(text: string, after = ""): string[] {
  return after.trim() ? [text, after] : [text];
}

export function hasTwoPlans({ after, view }: Stored): boolean {
  return !!(after || view.pair);
}

export function withText(stored: Stored, side: Side, text: string): Stored {
  return side === 0 ? { ...stored, text } : { ...stored, after: text || undefined };
}

export function unselected(stored: Stored): Stored {
  const { selected, finding, step, ...view } = stored.view;
  return { ...stored, view };
}

/** How the user likes to look at plans, without what is particular to one. */
export function habits({ tab, metric, sideways, upright }: View): View {
  return { tab, metric, sideways, upright };
}

/** The text of one side, and which of its plans is meant. A pair is two plans of the first text. */
export function placeOf({ text, after = "", view }: Stored, side: Side): { text: string; plan: number | undefined } {
  const plan = view.plan ?? 0;
  if (side === 0) return { text, plan };
  return view.pair ? { text, plan: plan + 1 } : { text: after, plan: view.afterPlan };
}

function onSide(questions: Question[], side: Side): Question[] {
  return questions.map((question) => ({ ...question, side }));
}

/** The part of a view that has these questions, and is at the first. */
function asking([question, ...more]: Question[]): View {
  return { question, moreQuestions: more.length > 0 ? more : undefined, asked: undefined };
}

/** One plan of a comparison, as it was being looked at. */
export function alone(stored: Stored, side: Side): Stored {
  const { text, plan } = placeOf(stored, side);
  const isOurs = (part: { side?: number }): boolean => (part.side ?? 0) === side;
  const { afterPlan, pair, side: _, selected, finding, step, from, choice, ...view } = stored.view;
  const { notes, folds } = view;
  return {
    text,
    view: {
      ...view,
      ...(isOurs(stored.view) && { selected, finding, step, from }),
      notes: notes?.filter(isOurs).map((note) => ({ ...note, side: 0 })),
      ...asking(onSide(questionsOf(view).filter(isOurs), 0)),
      plan,
      folds: folds && [folds[side] ?? {}],
    },
  };
}

/** Compares two single plans. Nothing is selected, so that the outcome shows first. */
export function together(before: Stored, after: Stored): Stored {
  const { selected, finding, step, from, folds, tracks, zoom, ...view } = before.view;
  const foldsBefore = folds?.[0];
  const foldsAfter = after.view.folds?.[0];
  const notesAfter = after.view.notes?.map((note) => ({ ...note, side: 1 })) ?? [];
  const notes = [...(view.notes ?? []), ...notesAfter];
  return {
    text: before.text,
    after: after.text || undefined,
    view: {
      ...view,
      notes: notes.length > 0 ? notes : undefined,
      ...asking([...questionsOf(view), ...onSide(questionsOf(after.view), 1)]),
      afterPlan: after.view.plan,
      folds: foldsBefore || foldsAfter ? [foldsBefore ?? {}, foldsAfter ?? {}] : undefined,
    },
  };
}

export function swapped(stored: Stored): Stored {
  return together(alone(stored, 1), alone(stored, 0));
}
