// The one format in which plans are stored: in links, in the tab's storage and in the saved list.
//
// Version 1 is "v1." and then base64url of gzip of JSON. Every version must open for ever: add the next
// beside it, and keep its fixture in testdata/stored.

import { parseDocument, type Stored } from "./document.ts";
import { messageOf } from "./dom.ts";
import { fromBase64, gunzip } from "./packing.ts";
import { MAX_BYTES } from "./protocol.ts";

export type { Stored };

/** Two plans at the limit, with room for JSON's escapes. */
const MOST_BYTES = 3 * MAX_BYTES;

export async function pack(stored: Stored): Promise<string> {
  const packed = new Blob([JSON.stringify(stored)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return `v1.${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export function isPacked(text: string): boolean {
  return /^v\d+\./.test(text);
}

export async function unpack(packed: string): Promise<Stored> {
  if (!packed.startsWith("v1.")) {
    throw new Error("This plan was stored by a newer Planscope. Reload the page to update it.");
  }
  let size = 0;
  try {
    const reader = gunzip(fromBase64(packed.slice(3).replaceAll("-", "+").replaceAll("_", "/"))).getReader();
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > MOST_BYTES) throw new RangeError();
      chunks.push(next.value);
    }
    return parseDocument(await new Blob(chunks).text());
  } catch {
    if (size > MOST_BYTES) throw new Error("This link expands past the limit of 32 MB, so it was not opened.");
    throw new Error("This link is cut off or damaged. Ask for it again, or for the plan as a file.");
  }
}

export function storageProblem(error: unknown): string {
  if (!(error instanceof DOMException)) return messageOf(error);
  return error.name === "QuotaExceededError"
    ? "This browser's storage is full."
    : "This browser blocks storage for this page.";
}
