// What the author of a page gave an element: its attributes, its text and its notes.

import type { Loading } from "./loading.ts";
import { MAX_QUERY_BYTES, type View } from "./protocol.ts";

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
    notes: [...host.querySelectorAll("plan-note")].map((note) => ({
      operator: note.getAttribute("operator") ?? "",
      text: note.textContent.trim().replace(/\s+/g, " "),
    })),
  };
}

function inlineText(host: HTMLElement, after: boolean): string {
  const belongs = (node: Node): boolean =>
    node instanceof Element
      ? !node.matches("plan-note, [slot]") && node.hasAttribute("data-after") === after
      : node instanceof Text && !after;
  const text = [...host.childNodes].filter(belongs).map((node) => node.textContent);
  return text.join("").replace(/^\s*\n/, "");
}

/** Stops reading once the limit is passed; Go then refuses the text by name. */
async function fetchPlan(url: string, { signal, progress }: Loading): Promise<Blob> {
  const response = await fetch(url, { signal }).catch(() => {
    const hint = location.protocol === "file:" ? "A page opened from a file needs the plan as inline text." : "Check the address and CORS.";
    throw new Error(`The plan at ${url} could not be fetched. ${hint}`);
  });
  if (!response.ok || !response.body) throw new Error(`The plan at ${url} could not be fetched (status ${response.status}).`);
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
  return Promise.all(
    ["src", "after-src"].map(async (attribute, i) => {
      const url = host.getAttribute(attribute);
      return url ? loading.decode(await fetchPlan(url, loading)) : inlineText(host, i === 1);
    }),
  );
}
