// One text of the open document: a box to paste into, which opens into an editor when the user types.
//
// A browser takes a second to lay out 4 MB in a textarea. So a closed box leaves a large text out, and takes it in
// before any key can reach it.

import { find, label, sizeOf } from "./dom.ts";

/** In characters. */
const LARGE = 60_000;
/** How long a new text waits to be shown, if its graph takes longer. */
const QUIET_MS = 100;
/** Keys that edit or move the caret. A phone's keyboard reports "Unidentified", and an input method "Process". */
const EDITING_KEY = /^(.|Enter|Backspace|Delete|Arrow.*|Home|End|Page.*|Dead|Process|Unidentified)$/u;

interface EditorEvents {
  /** A text takes the place of the whole. */
  replaced(text: string): void;
  /** The text was edited, or with `continued`, edited further. */
  edited(text: string, continued: boolean): void;
  /** A paste went in between the head and the tail of the text. */
  inserted(head: string, pasted: string, tail: string): void;
}

export class Editor {
  readonly #box: HTMLElement;
  readonly #area: HTMLTextAreaElement;
  readonly #toggle: HTMLElement;
  readonly #events: EditorEvents;
  readonly #hint: string;
  #text = "";
  /** What a script last put in the textarea, which is as far back as the browser's own undo goes. */
  #loaded = "";
  #continued = false;
  #replacing = false;
  #errorLine = 0;
  #late: ReturnType<typeof setTimeout> | undefined;

  constructor(box: HTMLElement, events: EditorEvents) {
    const area = find<HTMLTextAreaElement>(box, "textarea");
    this.#box = box;
    this.#area = area;
    this.#toggle = find(box, ".edit");
    this.#events = events;
    this.#hint = area.placeholder;
    area.addEventListener("keydown", (event) => this.#keyDown(event));
    area.addEventListener("beforeinput", (event) => {
      this.#replacing = this.#allSelected && !event.inputType.startsWith("history");
    });
    area.addEventListener("input", (event) => this.#input(event));
    area.addEventListener("paste", (event) => this.#paste(event));
    area.addEventListener("blur", () => {
      this.#continued = false;
    });
    area.addEventListener("scroll", () => this.#numberLines());
    this.#toggle.addEventListener("click", () => (this.isOpen ? this.close() : this.open()));
    new ResizeObserver(() => this.#numberLines()).observe(area);
  }

  get isOpen(): boolean {
    return this.#box.classList.contains("editing");
  }

  get awaitsPaste(): boolean {
    return !this.isOpen && this.#area.matches(":focus");
  }

  /** Shows a text when catchUp is called or a moment later. A frame spent on the box would delay the graph. */
  set text(text: string) {
    if (text === this.#text) return;
    this.#text = text;
    this.#continued = false;
    clearTimeout(this.#late);
    this.#late = setTimeout(() => this.catchUp(), QUIET_MS);
  }

  catchUp(): void {
    if (this.#late !== undefined) this.#load();
  }

  /** Marks the line that an error is about, or none with 0. */
  set errorLine(line: number) {
    this.#errorLine = line;
    this.#numberLines();
  }

  focus(): void {
    this.#area.focus();
  }

  open(): void {
    this.#setOpen(true);
    if (this.#leftOut) this.#load();
    this.focus();
  }

  close(): void {
    this.#setOpen(false);
    if (this.#text.length > LARGE && this.#area.value) this.#load();
  }

  /** Puts the caret at the end of the error's line, where a missing bracket belongs. */
  goToError(): void {
    this.catchUp();
    this.open();
    const area = this.#area;
    const end = area.value.split("\n", this.#errorLine).join("\n").length;
    area.setSelectionRange(end, end);
    // Taking the focus anew is what scrolls a browser sideways to the caret.
    area.blur();
    area.focus();
    area.scrollTop = (this.#errorLine - 0.5) * this.#lineHeight - area.clientHeight / 2;
    this.#numberLines();
  }

  get #leftOut(): boolean {
    return this.#area.value === "" && this.#text !== "";
  }

  get #allSelected(): boolean {
    return this.#area.selectionEnd - this.#area.selectionStart === this.#area.value.length;
  }

  get #lineHeight(): number {
    return Number.parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  #setOpen(open: boolean): void {
    this.#continued = false;
    this.#box.classList.toggle("editing", open);
    label(this.#toggle, open ? "Done" : "Edit");
  }

  #load(): void {
    clearTimeout(this.#late);
    this.#late = undefined;
    const area = this.#area;
    const caret = area.selectionStart;
    const hadText = area.value !== "";
    const value = this.isOpen || this.#text.length <= LARGE ? this.#text : "";
    if (area.value !== value) area.value = value;
    if (this.isOpen && hadText) area.setSelectionRange(caret, caret);
    this.#loaded = area.value;
    this.#describe();
  }

  #describe(): void {
    const gist = this.#text && `${sizeOf(this.#text)} pasted. Paste here to replace it.`;
    find(this.#box, ".gist").textContent = gist;
    this.#area.placeholder = gist || this.#hint;
    this.#toggle.hidden = !this.#text && !this.isOpen;
    this.#numberLines();
  }

  #keyDown(event: KeyboardEvent): void {
    this.catchUp();
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph") && event.key.length === 1;
    if (command) {
      // Typing is the browser's to undo. Once that is used up, the key goes on to the document's history.
      if (this.#area.value !== this.#loaded && /^[zy]$/i.test(event.key)) event.stopPropagation();
    } else if (event.key === "Escape" && this.isOpen) {
      this.close();
      this.#toggle.focus();
    } else if (!this.isOpen && EDITING_KEY.test(event.key)) {
      // Nothing that the user has not seen may be deleted.
      if (this.#leftOut && /^(Backspace|Delete)$/.test(event.key)) event.preventDefault();
      this.open();
    }
  }

  #input(event: Event): void {
    const text = this.#area.value;
    const replaced = this.#replacing || !event.isTrusted;
    const continued = this.#continued;
    clearTimeout(this.#late);
    this.#late = undefined;
    this.#text = text;
    this.#replacing = false;
    this.#continued = event.isTrusted && text !== this.#loaded;
    // What a script puts in has no undo in the browser. If it is large, it goes out again before it is laid out.
    if (event.isTrusted) this.#describe();
    else this.#load();
    if (replaced) this.#events.replaced(text);
    else this.#events.edited(text, continued);
  }

  /** A paste over everything, or into a closed box, is left to bubble up as a new plan. */
  #paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text/plain");
    if (!pasted || !this.isOpen || this.#allSelected) return;
    event.preventDefault();
    const area = this.#area;
    const head = area.value.slice(0, area.selectionStart);
    const tail = area.value.slice(area.selectionEnd);
    area.setRangeText(pasted, area.selectionStart, area.selectionEnd, "end");
    this.#text = area.value;
    this.#continued = false;
    this.#load();
    // The textarea may have changed the paste's line ends.
    this.#events.inserted(head, this.#text.slice(head.length, this.#text.length - tail.length), tail);
  }

  /** Writes the numbers of only the lines in sight, since a text can have millions. */
  #numberLines(): void {
    if (!this.isOpen) return;
    const area = this.#area;
    const height = this.#lineHeight;
    const first = Math.floor(area.scrollTop / height) + 1;
    const last = Math.min(first + Math.ceil(area.clientHeight / height), lineCount(area.value));
    const numbers: HTMLElement[] = [];
    for (let line = first; line <= last; line++) {
      const number = document.createElement(line === this.#errorLine ? "mark" : "span");
      number.textContent = String(line);
      numbers.push(number);
    }
    const gutter = find(this.#box, ".gutter > div");
    gutter.replaceChildren(...numbers);
    gutter.style.transform = `translateY(${-(area.scrollTop % height)}px)`;
  }
}

function lineCount(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
