// The addresses in what is shared. A page that was opened from a disk has an address that names the user's folders,
// and that nobody else could open, so only web addresses are ever used.

import { scriptURL } from "./scripts.ts";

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

/** The packed document in a pasted link, to whichever site. Mail may have wrapped it, or put it in angle brackets. */
export function packedIn(text: string): string | undefined {
  const start = /^\s*[^\s"{#]*#(?=v\d+\.)/.exec(text);
  return start ? text.slice(start[0].length).replace(/[\s>]/g, "") : undefined;
}
