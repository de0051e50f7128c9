// Where this script is, and how it loads others from beside it.

import { missingFile } from "./missing.ts";

function findScript(): string {
  if (document.currentScript instanceof HTMLScriptElement) return document.currentScript.src;
  if (BUILD.inline) return "";
  // A module has no currentScript, and import.meta would not parse in a classic script. A stack trace names the file.
  return new Error().stack?.match(/(?:https?|file):\/\/\S+?(?=:\d+:\d+)/)?.[0] ?? "";
}

/** Where this script came from, or "" if it is inline. It can only be read while the script first runs. */
export const scriptURL: string = findScript();

export function documentParsed(): Promise<unknown> {
  if (document.readyState !== "loading") return Promise.resolve();
  return new Promise((done) => document.addEventListener("DOMContentLoaded", done));
}

/** Runs a classic script from beside this one. That works from any origin, and from a folder. */
export function loadScript(name: string): Promise<unknown> {
  const script = document.createElement("script");
  script.src = new URL(name, scriptURL).href;
  return new Promise((done, fail) => {
    script.onload = done;
    script.onerror = () => fail(new Error(missingFile(name)));
    document.head.append(script);
  }).finally(() => script.remove());
}
