// The documents that an element has had, and which of them is open.
//
// Undo and Redo move along a line of steps. A new step after an undo sets the undone ones aside: they are out of
// Redo's reach, but stay listed. Only the step that is being typed is ever overwritten. So nothing is lost.

import { blankDocument, characters, isBlank, type Stored, sameDocument } from "./document.ts";

export interface Entry {
  /** Replaced and never changed, so that a packed copy can be known to be current. */
  stored: Stored;
  /** When it was opened, in milliseconds since 1970. */
  time: number;
  /** A name for each plan, once it has been drawn. */
  titles?: string[];
  /** What its tool calls the plan, such as a dbt model's name. */
  name?: string;
  /** A supplement, such as SQL, that has not found its plan yet. */
  loose?: string;
  /** It came from editing another entry. */
  edited?: boolean;
  /** It could not be drawn. */
  refused?: boolean;
  /** Until an edit has been drawn, the document whose selection it is to take over. */
  editOf?: Stored;
  /** The HTML of a lesson's introduction. */
  lesson?: string;
}

/** A whole history. The entries that Undo and Redo open next are the last of `before` and of `undone`. */
export interface Steps<T = Entry> {
  open: T;
  before: T[];
  undone: T[];
  aside: T[];
}

/** Past either of these, the oldest entries go. The characters are room for four plans at the limit. */
const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 128 << 20;

export class History {
  #current: Entry = { stored: blankDocument(), time: 0 };
  #before: Entry[] = [];
  #undone: Entry[] = [];
  #aside: Entry[] = [];
  /** The entry that the last push made, until another is opened. */
  #draft: Entry | undefined;

  get current(): Entry {
    return this.#current;
  }

  /** Every entry, with the open one last. */
  get entries(): Entry[] {
    return [...this.#aside, ...this.#undone, ...this.#before, this.#current];
  }

  get steps(): Steps {
    return { open: this.#current, before: this.#before, undone: this.#undone, aside: this.#aside };
  }

  get canUndo(): boolean {
    return this.#before.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  get canGoBack(): boolean {
    return this.#before.some((entry) => !entry.refused);
  }

  /** Makes a step, unless the document is open already. */
  push(stored: Stored, about: Partial<Entry> = {}): void {
    const repeats = sameDocument(this.#current.stored, stored);
    this.#turnTo({ stored, time: Date.now(), ...about }, repeats ? [] : this.#before);
    if (!repeats) this.#draft = this.#current;
    this.#aside.push(...this.#undone.splice(0));
    this.#trim();
  }

  /** Carries on with the step that was just made. If that is no longer open, this makes another. */
  revise(stored: Stored, about: Partial<Entry> = {}): void {
    if (this.#current === this.#draft) this.amend(stored, about);
    else this.push(stored, about);
  }

  /** Changes the open entry. A step that this takes back leaves no trace. */
  amend(stored: Stored, about: Partial<Entry> = {}): void {
    const previous = this.#before.at(-1);
    if (previous && sameDocument(previous.stored, stored)) this.#turnTo(this.#before.pop(), []);
    else Object.assign(this.#current, { stored, refused: undefined }, about);
  }

  undo(): void {
    this.#turnTo(this.#before.pop(), this.#undone);
  }

  redo(): void {
    this.#turnTo(this.#undone.pop(), this.#before);
  }

  /** Undoes as far as the last document that was not refused. */
  goBack(): void {
    if (!this.canGoBack) return;
    do this.undo();
    while (this.#current.refused);
  }

  /** Takes in the history from before a reload. Opens what was open and returns true, unless a paste came first. */
  resume({ open, before, undone, aside }: Steps): boolean {
    const vacant = this.entries.every((entry) => isBlank(entry.stored));
    this.#aside.unshift(...aside);
    if (vacant) {
      this.#current = open;
      this.#before = before;
      this.#undone = undone;
    } else {
      this.#before.unshift(...[...before, open].filter((entry) => !isBlank(entry.stored)));
      this.#aside.push(...undone);
    }
    this.#trim();
    return vacant;
  }

  forget(): void {
    this.#keepOnly(() => false);
  }

  /** Opens an entry, if there is one, and puts the one that was open on a pile. A blank one is not worth keeping. */
  #turnTo(entry: Entry | undefined, pile: Entry[]): void {
    if (!entry) return;
    if (!isBlank(this.#current.stored)) pile.push(this.#current);
    this.#current = entry;
    this.#draft = undefined;
  }

  #keepOnly(wanted: (entry: Entry) => boolean): void {
    this.#before = this.#before.filter(wanted);
    this.#undone = this.#undone.filter(wanted);
    this.#aside = this.#aside.filter(wanted);
  }

  #trim(): void {
    const oldestFirst = this.entries.slice(0, -1).sort((a, b) => a.time - b.time);
    const kept = new Set<Entry>();
    let size = 0;
    for (const entry of oldestFirst.reverse()) {
      size += characters(entry.stored);
      if (kept.size === MOST_ENTRIES || size > MOST_CHARACTERS) break;
      kept.add(entry);
    }
    this.#keepOnly((entry) => kept.has(entry));
  }
}
