// Keeps the open document and the history for a reload, in storage that ends with the tab.
//
// One item holds the open document, in the format of stored.ts. Another holds the history: {version: 1, open, earlier},
// where `open` is about that document, and each of `earlier` has its own in `stored`.

import { sameTexts, textOf } from "./comparing.ts";
import type { PlanScope } from "./element.ts";
import type { Entry } from "./history.ts";
import { isPacked, pack, type Stored, unpack } from "./stored.ts";

const OPEN_KEY = "planscope:tab";
const HISTORY_KEY = "planscope:tab:history";
/** Long enough for the graph to be painted first. */
const KEEP_AFTER_MS = 150;
/** Characters. Browsers give a tab about five million. */
const FITS_UNPACKED = 500_000;

type Kept = Pick<Entry, "time" | "titles" | "edited"> & { stored: string };

/** Each entry's document as it was last packed. */
const packs = new WeakMap<Entry, { of: Stored; packed: string }>();

/**
 * Compression takes time that a closing page does not have, so its last change is kept as plain JSON.
 * A large text might not fit that way, and rather loses its last change of view.
 */
function keptForm(entry: Entry): Kept {
  const { stored, time, titles, edited } = entry;
  const last = packs.get(entry);
  const large = stored.text.length + textOf(stored, 1).length > FITS_UNPACKED;
  const usable = last && (last.of === stored || (large && sameTexts(last.of, stored)));
  return { stored: usable ? last.packed : JSON.stringify(stored), time, titles, edited };
}

async function entryOf(kept: Kept): Promise<Entry> {
  if (!isPacked(kept.stored)) return { ...kept, stored: JSON.parse(kept.stored) };
  const entry = { ...kept, stored: await unpack(kept.stored) };
  packs.set(entry, { of: entry.stored, packed: kept.stored });
  return entry;
}

/** What the tab had before this page was loaded, with the open document last. */
export async function recall(): Promise<Entry[]> {
  let kept: Kept[];
  try {
    const { open, earlier = [] } = JSON.parse(sessionStorage.getItem(HISTORY_KEY) ?? "{}");
    const stored = sessionStorage.getItem(OPEN_KEY) ?? '{"text": "", "view": {}}';
    kept = [...earlier, { time: Date.now(), ...open, stored }];
  } catch {
    return []; // storage is blocked, which the first paste reports
  }
  const results = await Promise.allSettled(kept.map(entryOf));
  return results.filter((result) => result.status === "fulfilled").map((result) => result.value);
}

/** The largest entries give way until the rest fit. */
function writeHistory(open: Omit<Kept, "stored">, earlier: Kept[]): void {
  for (;;) {
    try {
      sessionStorage.setItem(HISTORY_KEY, JSON.stringify({ version: 1, open, earlier }));
      return;
    } catch {
      if (earlier.length === 0) return;
      const sizes = earlier.map((kept) => kept.stored.length);
      earlier.splice(sizes.indexOf(Math.max(...sizes)), 1);
    }
  }
}

/** The open document has first call on the room, and throws if it does not fit. */
function write(current: Entry, history: Entry[]): void {
  const { stored, ...open } = keptForm(current);
  const earlier = history.map(keptForm);
  sessionStorage.removeItem(HISTORY_KEY);
  sessionStorage.removeItem(OPEN_KEY); // an older paste must not come back in place of one that does not fit
  try {
    if (current.stored.text || current.stored.after) sessionStorage.setItem(OPEN_KEY, stored);
  } finally {
    writeHistory(open, earlier);
  }
}

/** kept is called once a change is stored, and failed if it cannot be. */
export function keepInTab(scope: PlanScope, kept: () => void, failed: (error: unknown) => void): void {
  const { history } = scope.desk;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let changes = 0;
  let written = 0;
  const store = (): void => {
    try {
      write(history.current, history.earlier);
      written = changes;
      kept();
    } catch (error) {
      if (scope.text) failed(error);
    }
  };
  const packAndStore = async (change: number): Promise<void> => {
    for (const entry of [history.current, ...history.earlier]) {
      const { stored } = entry;
      if (packs.get(entry)?.of !== stored) packs.set(entry, { of: stored, packed: await pack(stored) });
    }
    if (change === changes) store();
  };
  const changed = (): void => {
    clearTimeout(timer);
    changes++;
    timer = setTimeout(packAndStore, KEEP_AFTER_MS, changes);
  };
  scope.addEventListener("plan-change", changed);
  if (scope.text) changed();
  addEventListener("pagehide", () => {
    if (written !== changes) store();
  });
}
