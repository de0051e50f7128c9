// A supplement is a text that is not a plan but joins one, as its SQL does. Go decides what is one, and writes the
// joined text. This says which plan is meant, and what becomes of the document.

import { hasTwoPlans, placeOf, type Side, withText } from "./comparing.ts";
import type { Stored } from "./document.ts";
import type { Joined } from "./protocol.ts";
import type { Screen } from "./screen.ts";

export interface Join extends Joined {
  text: string;
}

/** Takes a plan and its supplements in any order, and throws if they are not that. plan counts from 0. */
export type Joiner = (texts: string[], engine?: string, plan?: number) => Promise<Join>;

/** The side of a comparison that the user is looking at. In the graphs that is the newer, until they select. */
export function chosenSide(stored: Stored): Side {
  const { tab, side, selected, finding, step } = stored.view;
  if (!hasTwoPlans(stored)) return 0;
  const showsOne = (tab && tab !== "changes") || selected || finding || step;
  return showsOne && !side ? 0 : 1;
}

/** The document with a supplement added to the plan on one side. */
export async function supplemented(
  stored: Stored,
  side: Side,
  supplement: string,
  join: Joiner,
): Promise<[Stored, Join]> {
  const { text, plan = 0 } = placeOf(stored, side);
  const joined = await join([text, supplement], stored.view.engine, plan);
  const { finding, from, ...view } = stored.view; // the findings may change, and with them their numbers
  const which = hasTwoPlans(stored) ? ["Before: ", "After: "][side] : "";
  const document = withText({ ...stored, view }, view.pair ? 0 : side, joined.text);
  return [document, { ...joined, message: which + joined.message }];
}

export function announce(screen: Screen, { message, fits, tab, changed }: Joined, { view }: Stored, side: Side): void {
  const show = { label: "Show it", data: { act: "tab", arg: tab, side: String(side) } };
  if (!fits) screen.alert(changed ? `${message} Undo takes it back.` : message);
  else if (!tab) screen.notice(message);
  else if (view.tab !== tab) screen.notice(message, show);
}

/** Go would have to read many files, or two large ones, only to find that they are a workload's. */
export function mayJoin(files: File[]): boolean {
  const large = files.filter((file) => file.size > 8 << 20);
  return files.length > 1 && files.length <= 4 && large.length <= 1;
}
