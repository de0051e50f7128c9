// The addresses in what is shared. A page that was opened from a disk has an address that names the user's folders,
// and that nobody else could open, so only web addresses are ever used.

import type { Stored } from "./document.ts";
import { scriptURL } from "./scripts.ts";
import { unpack } from "./stored.ts";

export function isOnWeb(address: string): boolean {
  return /^https?:/.test(address);
}

/** The application links to itself, and an element in someone's page to the site that its script came from. */
export function linkTo(packed: string, isPage: boolean): string {
  const home = isPage || !scriptURL ? location.href.replace(/#.*/, "") : new URL("index.html", scriptURL).href;
  return `${isOnWeb(home) ? home : "planscope.html"}#${packed}`;
}

export function embedScript(): string {
  return isOnWeb(scriptURL) ? new URL("planscope.js", scriptURL).href : "planscope.js";
}

/** A link's packed document, and all after it that could be more of it once mail has wrapped and quoted it. */
const LINKED = /(?:#|%23)(v\d+\.(?:[A-Za-z][\w\s>-]*|$))/;
/** No mail wraps lines this short. */
const SHORTEST_LINE = 30;

/**
 * The packed document of a link to whichever site, among any other words. The last piece of a wrapped link looks
 * like a word, so there can be several readings, of which only one unpacks. There are none if the text has no link.
 */
export function packedIn(text: string): string[] {
  const pieces = LINKED.exec(text)?.[1]?.split(/[\s>]+/);
  if (!pieces) return [];
  const short = pieces.findIndex((piece, i) => i > 0 && piece.length < SHORTEST_LINE);
  const whole = short < 0 ? pieces.length : short;
  return [...new Set([whole + 1, whole, 1].map((count) => pieces.slice(0, count).join("")))];
}

export async function unpackLink(readings: string[]): Promise<Stored> {
  let failure: unknown;
  for (const packed of readings) {
    try {
      return await unpack(packed);
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}
