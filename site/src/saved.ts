// Saved plans. Each is one item of localStorage, under its name, in the format of stored.ts.
//
// An export is the JSON {format, version: 1, plans: [{name, stored}]}. Like a link, every version must open for ever;
// testdata/stored has the fixture.

import { storageProblem, unpack } from "./stored.ts";

const PREFIX = "planscope:saved:";
const FORMAT = "planscope-saved";

/** What this tab has saved, by name, until it is deleted. */
const ours = new Map<string, string>();

export function names(): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

export function get(name: string): string {
  const packed = localStorage.getItem(PREFIX + name);
  if (packed === null) throw new Error(`“${name}” was deleted or renamed in another tab.`);
  return packed;
}

/** The name itself, unless another plan has it. */
function placeFor(wanted: string, packed: string): string {
  for (let n = 1; ; n++) {
    const name = n === 1 ? wanted : `${wanted} (${n})`;
    const there = localStorage.getItem(PREFIX + name);
    if (there === null || there === packed) return name;
  }
}

/** Never overwrites another plan. Returns the name that it used. */
export function add(wanted: string, packed: string): string {
  const name = placeFor(wanted, packed);
  localStorage.setItem(PREFIX + name, packed);
  ours.set(name, packed);
  return name;
}

/**
 * Follows what another tab did to the storage. A tab sees the others' writes late, even under a lock, so two can take
 * the same free name, and the later write wins. The tab that lost saves its plan again, and returns both its names.
 */
export function reconcile({ key, newValue }: StorageEvent): { taken: string; instead: string } | undefined {
  if (key === null) ours.clear();
  if (!key?.startsWith(PREFIX)) return undefined;
  const name = key.slice(PREFIX.length);
  const packed = ours.get(name);
  if (packed === undefined || localStorage.getItem(key) === packed) return undefined;
  ours.delete(name);
  return newValue === null ? undefined : { taken: name, instead: add(name, packed) };
}

export function remove(name: string): void {
  localStorage.removeItem(PREFIX + name);
  ours.delete(name);
}

export function rename(old: string, wanted: string): string {
  const name = add(wanted, get(old));
  if (name !== old) remove(old);
  return name;
}

export function exportAll(): string {
  const plans = names().map((name) => ({ name, stored: get(name) }));
  return JSON.stringify({ format: FORMAT, version: 1, plans }, null, 1);
}

function plansIn(file: string): { name: string; stored: string }[] {
  const notAnExport = new Error("This file is not an export of saved plans, or is cut off.");
  let content: { format?: unknown; version?: unknown; plans?: unknown } | null;
  try {
    content = JSON.parse(file);
  } catch {
    throw notAnExport;
  }
  if (content?.format !== FORMAT) throw notAnExport;
  if (content.version !== 1) {
    throw new Error("This file was exported by a newer Planscope. Reload the page to update it.");
  }
  const isPlan = (plan: { name?: unknown; stored?: unknown } | null): boolean =>
    typeof plan?.name === "string" && typeof plan.stored === "string";
  if (!Array.isArray(content.plans) || !content.plans.every(isPlan)) throw notAnExport;
  return content.plans;
}

/** Adds what it can. `failed` has a sentence for each plan that it could not. */
export async function importAll(file: string): Promise<{ added: number; present: number; failed: string[] }> {
  const outcome = { added: 0, present: 0, failed: [] as string[] };
  for (const { name, stored } of plansIn(file)) {
    try {
      await unpack(stored);
      const isNew = localStorage.getItem(PREFIX + placeFor(name, stored)) === null;
      add(name, stored);
      outcome[isNew ? "added" : "present"]++;
    } catch (error) {
      outcome.failed.push(`“${name}”: ${error instanceof DOMException ? storageProblem(error) : "It is damaged."}`);
    }
  }
  return outcome;
}
