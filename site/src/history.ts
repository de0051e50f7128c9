// The documents that an element has had, and which of them is open.
//
// Pasting after an undo puts the undone documents out of Redo's reach, but they stay listed. So nothing is lost.

import { sameTexts } from "./comparing.ts";
import type { Stored } from "./stored.ts";

export interface Entry {
  /** Replaced and never changed, so that a packed copy can be known to be current. */
  stored: Stored;
  /** When it was opened, in milliseconds since 1970. */
  time: number;
  /** A name for each plan, once it has been drawn. */
  titles?: string[];
  /** It came from editing the entry before it. */
  edited?: boolean;
  /** The HTML of a lesson's introduction. */
  lesson?: string;
}

/** Past either of these, the oldest entries go. The characters are room for four plans at the limit. */
const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 128 << 20;

function isBlank({ text, after }: Stored): boolean {
  return text.trim() === "" && !after;
}

export class History {
  #before: Entry[] = [];
  #current: Entry = { stored: { text: "", view: {} }, time: 0 };
  /** The next to be redone is last. */
  #undone: Entry[] = [];
  #redoable = 0;

  get current(): Entry {
    return this.#current;
  }

  /** Every entry but the open one. The next to be returned to is last. */
  get earlier(): Entry[] {
    return [...this.#undone, ...this.#before];
  }

  get canUndo(): boolean {
    return this.#before.length > 0;
  }

  get canRedo(): boolean {
    return this.#redoable > 0;
  }

  push(stored: Stored, about: Partial<Entry> = {}): void {
    const { stored: open } = this.#current;
    // Comparing two plans of one paste changes no text, but is a step all the same.
    const repeats = sameTexts(open, stored) && !open.view.pair;
    if (!isBlank(open) && !repeats) this.#before.push(this.#current);
    this.#current = { stored, time: Date.now(), ...about };
    this.#redoable = 0;
    this.#trim();
  }

  /** Changes the open entry. An edit that is taken back leaves no trace. */
  amend(stored: Stored): void {
    const previous = this.#before.at(-1);
    if (previous && sameTexts(previous.stored, stored)) {
      this.#before.pop();
      this.#current = previous;
    } else this.#current.stored = stored;
  }

  undo(): void {
    const previous = this.#before.pop();
    if (!previous) return;
    if (!isBlank(this.#current.stored)) {
      this.#undone.push(this.#current);
      this.#redoable++;
    }
    this.#current = previous;
  }

  redo(): void {
    const next = this.canRedo ? this.#undone.pop() : undefined;
    if (!next) return;
    this.#redoable--;
    this.#before.push(this.#current);
    this.#current = next;
  }

  /** Takes in the entries from before a reload. Opens the last and returns true, unless a paste came first. */
  resume(entries: Entry[]): boolean {
    const vacant = isBlank(this.#current.stored);
    if (vacant) this.#current = entries.at(-1) ?? this.#current;
    this.#before.unshift(...entries.filter((entry) => entry !== this.#current && !isBlank(entry.stored)));
    this.#trim();
    return vacant;
  }

  forget(): void {
    this.#before = [];
    this.#undone = [];
    this.#redoable = 0;
  }

  #trim(): void {
    const size = ({ stored }: Entry): number => stored.text.length + (stored.after?.length ?? 0);
    const oldestFirst = this.earlier.sort((a, b) => a.time - b.time);
    let characters = oldestFirst.reduce((sum, entry) => sum + size(entry), 0);
    let count = oldestFirst.length;
    for (const oldest of oldestFirst) {
      if (count <= MOST_ENTRIES && characters <= MOST_CHARACTERS) return;
      characters -= size(oldest);
      count--;
      this.#before = this.#before.filter((entry) => entry !== oldest);
      this.#undone = this.#undone.filter((entry) => entry !== oldest);
    }
  }
}
