// Keeps the open document and the history for a reload, in storage that ends with the tab.
//
// One item holds the open document, in the format of stored.ts. Another holds the history:
// {version: 2, open, before, undone, aside}, as in history.ts. `open` is about that document, and each entry of the
// lists has its own in `stored`. Version 1 has one list, `earlier`. testdata/stored has a fixture of each.

import { blankDocument, characters, isBlank, parseDocument, type Stored, sameTexts } from "./document.ts";
import type { PlanScope } from "./element.ts";
import type { Entry, Steps } from "./history.ts";
import { isPacked, pack, unpack } from "./stored.ts";

const OPEN_KEY = "planscope:tab";
const HISTORY_KEY = "planscope:tab:history";
/** Long enough for the graph to be painted first. */
const KEEP_AFTER_MS = 150;
/** Characters. Browsers give a tab about five million. */
const FITS_UNPACKED = 500_000;

type Kept = Pick<Entry, "time" | "titles" | "edited" | "refused"> & { stored: string };

/** Each entry's document as it was last packed. */
const packs = new WeakMap<Entry, { of: Stored; packed: string }>();

/**
 * Compression takes time that a closing page does not have, so its last change is kept as plain JSON.
 * A large text might not fit that way, and rather loses its last change of view.
 */
function keptForm(entry: Entry): Kept {
  const { stored, time, titles, edited, refused } = entry;
  const last = packs.get(entry);
  const large = characters(stored) > FITS_UNPACKED;
  const usable = last && (last.of === stored || (large && sameTexts(last.of, stored)));
  return { stored: usable ? last.packed : JSON.stringify(stored), time, titles, edited, refused };
}

async function entryOf(kept: Kept): Promise<Entry> {
  if (!isPacked(kept.stored)) return { ...kept, stored: parseDocument(kept.stored) };
  const entry = { ...kept, stored: await unpack(kept.stored) };
  packs.set(entry, { of: entry.stored, packed: kept.stored });
  return entry;
}

/** A damaged entry does not take the others with it. */
async function entriesOf(list: Kept[]): Promise<Entry[]> {
  const results = await Promise.allSettled(list.map(entryOf));
  return results.filter((result) => result.status === "fulfilled").map((result) => result.value);
}

function read(): Steps<Kept> {
  const history = JSON.parse(sessionStorage.getItem(HISTORY_KEY) ?? "{}");
  const stored = sessionStorage.getItem(OPEN_KEY) ?? JSON.stringify(blankDocument());
  const open: Kept = { time: Date.now(), ...history.open, stored };
  if (history.version !== 1) return { before: [], undone: [], aside: [], ...history, open };
  // What is newer than the open document must have been undone.
  const earlier: Kept[] = history.earlier;
  const wasUndone = (kept: Kept): boolean => kept.time > open.time;
  return { open, before: earlier.filter((kept) => !wasUndone(kept)), undone: earlier.filter(wasUndone), aside: [] };
}

/** What the tab had before this page was loaded. */
export async function recall(): Promise<Steps> {
  const blank = { stored: blankDocument(), time: 0 };
  try {
    const { open, before, undone, aside } = read();
    return {
      open: await entryOf(open).catch(() => blank),
      before: await entriesOf(before),
      undone: await entriesOf(undone),
      aside: await entriesOf(aside),
    };
  } catch {
    return { open: blank, before: [], undone: [], aside: [] }; // storage is blocked, which the first paste reports
  }
}

/** The largest entries give way until the rest fit. */
function writeHistory(open: Omit<Kept, "stored">, lists: Omit<Steps<Kept>, "open">): void {
  for (;;) {
    try {
      sessionStorage.setItem(HISTORY_KEY, JSON.stringify({ version: 2, open, ...lists }));
      return;
    } catch {
      const all = Object.values(lists);
      const [largest] = all.flat().sort((a, b) => b.stored.length - a.stored.length);
      if (!largest) return;
      const list = all.find((one) => one.includes(largest));
      list?.splice(list.indexOf(largest), 1);
    }
  }
}

/** The open document has first call on the room, and throws if it does not fit. */
function write({ open, before, undone, aside }: Steps): void {
  const { stored, ...about } = keptForm(open);
  sessionStorage.removeItem(HISTORY_KEY);
  sessionStorage.removeItem(OPEN_KEY); // an older paste must not come back in place of one that does not fit
  try {
    if (!isBlank(open.stored)) sessionStorage.setItem(OPEN_KEY, stored);
  } finally {
    writeHistory(about, { before: before.map(keptForm), undone: undone.map(keptForm), aside: aside.map(keptForm) });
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
      write(history.steps);
      written = changes;
      kept();
    } catch (error) {
      if (!isBlank(scope.stored)) failed(error);
    }
  };
  const packAndStore = async (change: number): Promise<void> => {
    for (const entry of history.entries) {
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
  if (!isBlank(scope.stored)) changed();
  addEventListener("pagehide", () => {
    if (written !== changes) store();
  });
}
