// What becomes of a document when one of its plans is replaced, dropped or moved to the other side.
// These work on refused texts too, which is why they are not asked of Go.

import type { View } from "./protocol.ts";
import type { Stored } from "./stored.ts";

/** 0 is the plan, or the one before; 1 is the one after. */
export type Side = 0 | 1;

export function textOf(stored: Stored, side: Side): string {
  return (side === 0 ? stored.text : stored.after) ?? "";
}

export function hasTwoPlans({ after, view }: Stored): boolean {
  return !!(after || view.pair);
}

export function sameTexts(a: Stored, b: Stored): boolean {
  return a.text === b.text && textOf(a, 1) === textOf(b, 1);
}

export function withText(stored: Stored, side: Side, text: string): Stored {
  return side === 0 ? { ...stored, text } : { ...stored, after: text || undefined };
}

/** How the user likes to look at plans, without what is particular to one. */
export function habits({ tab, metric, sideways, upright }: View): View {
  return { tab, metric, sideways, upright };
}

/** One plan of a comparison, as it was being looked at. */
export function alone(stored: Stored, side: Side): Stored {
  const {
    plan = 0,
    afterPlan,
    pair,
    side: shown = 0,
    folds,
    notes,
    question,
    selected,
    finding,
    step,
    from,
    ...view
  } = stored.view;
  const second = pair ? { text: stored.text, plan: plan + 1 } : { text: stored.after ?? "", plan: afterPlan };
  const chosen = side === 0 ? { text: stored.text, plan } : second;
  return {
    text: chosen.text,
    view: {
      ...view,
      ...(shown === side && { selected, finding, step, from }),
      notes: notes?.filter((note) => (note.side ?? 0) === side).map((note) => ({ ...note, side: 0 })),
      question: question && (question.side ?? 0) === side ? { ...question, side: 0 } : undefined,
      plan: chosen.plan,
      folds: folds && [folds[side] ?? {}],
    },
  };
}

/** Compares two single plans. Nothing is selected, so that the outcome shows first. */
export function together(before: Stored, after: Stored): Stored {
  const { selected, finding, step, from, folds, tracks, zoom, ...view } = before.view;
  const [first, second] = [folds?.[0], after.view.folds?.[0]];
  const notes = [...(view.notes ?? []), ...(after.view.notes ?? []).map((note) => ({ ...note, side: 1 }))];
  const question = view.question ?? (after.view.question && { ...after.view.question, side: 1 });
  return {
    text: before.text,
    after: after.text || undefined,
    view: {
      ...view,
      notes: notes.length > 0 ? notes : undefined,
      question,
      afterPlan: after.view.plan,
      folds: (first ?? second) && [first ?? {}, second ?? {}],
    },
  };
}

export function swapped(stored: Stored): Stored {
  return together(alone(stored, 1), alone(stored, 0));
}
