// The open document and everything that changes its texts. Each change goes through the history, and the
// editors only show what is there, so nothing can overwrite a plan for good.

import { alone, habits, hasTwoPlans, type Side, swapped, textOf, together, unselected, withText } from "./comparing.ts";
import { showControls } from "./controls.ts";
import type { Stored } from "./document.ts";
import { find, messageOf } from "./dom.ts";
import { Editor } from "./editor.ts";
import { type Entry, History } from "./history.ts";
import { announce, chosenSide, type Joiner, mayJoin, supplemented } from "./joining.ts";
import { packedIn, unpackLink } from "./links.ts";
import type { View } from "./protocol.ts";
import type { Screen } from "./screen.ts";

export interface Reader {
  /** Draws the open document. byHand is an engine that was set for the plan that a new one is compared with. */
  draw(byHand?: string): Promise<boolean>;
  decode(files: Blob[]): Promise<string[] | undefined>;
  join: Joiner;
  /** Whether a paste is a plan of its own, and not a part of the text around it. */
  isPlan(pasted: string, head?: string, tail?: string): Promise<boolean>;
  /** Which of the plans that are shown the output of a proof script is about. */
  originalOf(output: string): Promise<Side>;
  /** The view that the element's attributes ask for. */
  authoredView(): View;
}

/** The editor of a longer refused text opens only when asked, since it would hold the page up for seconds. */
const QUICK_TO_EDIT = 2_000_000;

export class Desk {
  readonly history = new History();
  /** Takes several files that are not one plan's. */
  takeMany = (files: File[], side?: Side): unknown => files[0] && this.openFile(files[0], side);
  readonly #screen: Screen;
  readonly #reader: Reader;
  readonly #editors: [Editor, Editor];
  /** The user asked to compare, and the second box waits for a plan. */
  #awaiting = false;
  #fault: { side: Side; line: number } | undefined;
  /** The text as it would be, had the last paste been inserted. */
  #insertion: { side: Side; stored: Stored; editOf?: Stored } | undefined;
  /** The plan whose place the last paste took. If the paste proves to be a supplement, it joins that plan instead. */
  #displaced: { by: Entry; stored: Stored; side: Side } | undefined;

  constructor(screen: Screen, reader: Reader) {
    this.#screen = screen;
    this.#reader = reader;
    const editor = (side: Side): Editor =>
      new Editor(find(screen.root, `.box[data-text="${side}"]`), {
        replaced: (text) => void (packedIn(text).length > 0 ? this.paste(text, side) : this.#receive(text, side)),
        edited: (text, continued) => void this.#edit(text, side, continued),
        inserted: (head, pasted, tail) => void this.#insert(head, pasted, tail, side),
      });
    this.#editors = [editor(0), editor(1)];
  }

  get stored(): Stored {
    return this.history.current.stored;
  }

  /** Looking at a document in another way is no step of its history. */
  set view(view: View) {
    this.history.current.stored = { ...this.stored, view };
    this.#showControls();
  }

  /** Puts a query's record in the place of its JSON, which is large and has much that must not be stored or shared. */
  reduce(side: Side, record: string): void {
    this.history.amend(withText(this.stored, side, record));
    this.#editors[side].text = record;
  }

  /** The editors show a new text late, so as not to hold up its graph. This ends that wait. */
  showTexts(): void {
    for (const editor of this.#editors) editor.catchUp();
  }

  /** Opens a whole document. */
  open(stored: Stored, about?: Partial<Entry>): Promise<boolean> {
    this.history.push(stored, about);
    for (const editor of this.#editors) editor.close();
    return this.reopen();
  }

  /** Draws whichever document the history has made the open one. */
  reopen(): Promise<boolean> {
    this.#awaiting = false;
    return this.#draw();
  }

  /** Opens a stored document, or compares with it if that is what the second box is waiting for. */
  take(stored: Stored, side = this.#vacantSide, about?: Partial<Entry>): Promise<boolean> {
    const isSecond = side === 1 && !hasTwoPlans(stored);
    return isSecond ? this.compare(alone(this.stored, 0), stored) : this.open(stored, about);
  }

  /** The introduction is about the lesson alone, so a comparison with it has none. */
  openLesson(stored: Stored, introduction: string | undefined): Promise<boolean> {
    return this.take(stored, this.#vacantSide, { lesson: introduction });
  }

  /** A damaged link leaves the open document as it is. */
  async openLink(readings: string[], side?: Side): Promise<void> {
    try {
      await this.take(await unpackLink(readings), side);
    } catch (error) {
      this.#screen.alert(messageOf(error));
    }
  }

  /** Takes a plan or a link from the user. Unless it is aimed at a box, it goes to the second while that shows. */
  async paste(text: string, box?: Side): Promise<void> {
    const side = box ?? this.#pasteSide;
    const link = packedIn(text);
    // A plan may have a link in a comment or a literal.
    const isLink = link.length > 0 && !(await this.#reader.isPlan(text));
    if (isLink) {
      this.#editors[side].text = textOf(this.stored, side);
      return this.openLink(link, side);
    }
    for (const editor of this.#editors) editor.close();
    const drawn = await this.#receive(text, box);
    if (this.#screen.root.activeElement?.closest(".search")) return; // the user has gone on already
    // From here on a key is a shortcut, or the repair of what the error names.
    if (drawn && !this.#editors.some((editor) => editor.isOpen)) this.#screen.focusView();
    else if (textOf(this.stored, side) === text && text.length <= QUICK_TO_EDIT) this.goToError();
  }

  async openFile(file: Blob, side?: Side): Promise<void> {
    try {
      const [text] = (await this.#reader.decode([file])) ?? [];
      if (text !== undefined) await this.paste(text, side);
    } catch (error) {
      this.#screen.alert(messageOf(error));
    }
  }

  /** Opens a plan with the files that join it. */
  async openFiles(files: File[], side?: Side): Promise<void> {
    if (files.length === 1 && files[0]) return this.openFile(files[0], side);
    try {
      const texts = mayJoin(files) ? await this.#reader.decode(files) : [];
      if (!texts) return;
      const joined = await this.#reader.join(texts);
      const box = side ?? this.#pasteSide;
      this.history.current.loose = undefined; // this plan has brought its own
      await this.paste(joined.text, box);
      if (this.#screen.drawn) announce(this.#screen, joined, this.stored, box);
    } catch {
      this.takeMany(files, side); // which names what is wrong with each
    }
  }

  /** Adds a supplement to the plan that is shown. Anything else is refused, and leaves the plan as it is. */
  add(supplement: string): Promise<boolean> {
    return this.#join(this.stored, chosenSide(this.stored), supplement);
  }

  /** Hears that the text on one side is a supplement. If there is a plan for it, this joins and draws them. */
  takeSupplement(side: Side): Promise<boolean> | undefined {
    const entry = this.history.current;
    const displaced = this.#displaced;
    entry.loose = textOf(entry.stored, side);
    this.#displaced = undefined;
    return displaced?.by === entry ? this.#join(displaced.stored, displaced.side, entry.loose) : undefined;
  }

  undo(): void {
    if (!this.history.canUndo) return;
    this.history.undo();
    void this.reopen();
  }

  redo(): void {
    if (!this.history.canRedo) return;
    this.history.redo();
    void this.reopen();
  }

  /** Leaves a refusal for the last document that could be drawn. */
  goBack(): void {
    this.history.goBack();
    void this.reopen();
  }

  forget(): void {
    this.history.forget();
    void this.reopen();
  }

  toggleComparison(): void {
    if (this.#comparing) {
      this.keep(0);
      return;
    }
    this.#awaiting = true;
    this.#showControls();
    this.#editors[1].focus();
  }

  /** Leaves a comparison with one of its plans. */
  keep(side: Side): void {
    if (hasTwoPlans(this.stored)) void this.open(alone(this.stored, side));
    this.#awaiting = false;
    this.#showControls();
  }

  /** Opens two single plans side by side. */
  compare(before: Stored, after: Stored): Promise<boolean> {
    const both = together(before, after);
    this.history.push({ ...both, view: { ...both.view, engine: this.#reader.authoredView().engine } });
    return this.#draw(before.view.engine ?? after.view.engine);
  }

  swap(): void {
    void this.open(swapped(this.stored));
  }

  /** Reads a document that is not drawn as another engine's. */
  retry(engine: string): Promise<boolean> {
    this.history.amend(this.#readAs(engine));
    return this.#draw();
  }

  /** An engine that cannot read the open plan makes a step, so that there is a way back to the plan as it was. */
  refuseEngine(engine: string): void {
    this.history.push(this.#readAs(engine));
    this.#showControls();
  }

  /** Notes the line that a refusal names. */
  blame(side: Side, line: number): void {
    this.#fault = { side, line };
    this.#editors[side].errorLine = line;
  }

  goToError(): void {
    if (this.#fault) this.#editors[this.#fault.side].goToError();
  }

  insertInstead(): void {
    if (!this.#insertion) return;
    const { side, stored, editOf } = this.#insertion;
    this.history.revise(stored, { edited: true, editOf });
    void this.#draw();
    this.#editors[side].catchUp();
    this.#editors[side].open();
  }

  get #comparing(): boolean {
    return this.#awaiting || !!this.stored.after;
  }

  get #vacantSide(): Side {
    return this.#awaiting && !this.stored.after ? 1 : 0;
  }

  get #pasteSide(): Side {
    return this.#comparing && this.stored.text.trim() ? 1 : 0;
  }

  #readAs(engine: string): Stored {
    return { ...this.stored, view: { ...this.stored.view, engine } };
  }

  /** Takes a text in the place of a whole one. It is opened at once, since nearly always it is a plan. */
  async #receive(text: string, box?: Side): Promise<boolean> {
    const side = box ?? this.#pasteSide;
    const before = this.history.current;
    // The output of a proof is always compared with its original, wherever it was pasted.
    if (before.stored.text.trim() && text.includes("planscope-proof")) {
      const original = await this.#reader.originalOf(text);
      if (before !== this.history.current) return false;
      return this.compare(alone(before.stored, original), { text, view: {} });
    }
    const joined = before.loose ? await this.#reader.join([text, before.loose]).catch(() => undefined) : undefined;
    // Typing that has gone on since has this text in it already.
    if (before !== this.history.current) return !this.history.current.edited && this.#receive(text, box);
    // SQL that does not fit was left from another query, and stays in the history.
    if (joined?.fits) {
      const drawn = await this.#replace(joined.text, side);
      if (drawn) announce(this.#screen, joined, this.stored, side);
      return drawn;
    }
    const hasPlan = !before.refused && textOf(before.stored, side).trim() !== "";
    const drawn = this.#replace(text, side);
    const meant = before.stored.view.pair ? undefined : box; // a pair has one box for both its plans
    const displaced = { by: this.history.current, stored: before.stored, side: meant ?? chosenSide(before.stored) };
    this.#displaced = hasPlan ? displaced : undefined;
    return drawn;
  }

  /** If the supplement was opened in that document's place, the joined one takes its step in the history. */
  async #join(stored: Stored, side: Side, supplement: string): Promise<boolean> {
    const entry = this.history.current;
    const wasOpened = stored !== entry.stored;
    try {
      const [document, joined] = await supplemented(stored, side, supplement, this.#reader.join);
      if (entry !== this.history.current) return false;
      // What does not fit may be of the plan that comes next.
      const about = { loose: joined.fits ? undefined : supplement };
      if (wasOpened) this.history.amend(document, about);
      else this.history.push(document, about);
      const drawn = await this.reopen();
      if (drawn) announce(this.#screen, joined, this.stored, side);
      return drawn;
    } catch (error) {
      if (entry !== this.history.current) return false;
      if (wasOpened) await this.reopen(); // as the text that it is, with its refusal
      this.#screen.alert(messageOf(error));
      return false;
    }
  }

  /** A new plan keeps the user's habits and the plan on the other side, but not an engine that was set by hand. */
  #replace(text: string, side: Side): Promise<boolean> {
    const open = this.stored;
    const fresh = { text, view: { ...this.#reader.authoredView(), ...(open.text && habits(open.view)) } };
    this.#awaiting = side === 1;
    if (side === 1) return this.compare(alone(open, 0), { text, view: {} });
    if (open.after) return this.compare(fresh, alone(open, 1));
    this.history.push(fresh);
    return this.#draw();
  }

  #edit(text: string, side: Side, continued: boolean): Promise<boolean> {
    // The selection is a number, which may now be another operator's. It comes back once the edit has been read.
    const stored = unselected(withText(this.stored, side, text));
    const about = { edited: true, editOf: this.history.current.editOf ?? this.stored };
    this.#awaiting = this.#comparing;
    if (continued) this.history.revise(stored, about);
    else this.history.push(stored, about);
    return this.#draw();
  }

  /** Inserts at once, so that later keys land behind the paste. If it proves to be a plan itself, it is opened. */
  async #insert(head: string, pasted: string, tail: string, side: Side): Promise<void> {
    const text = head + pasted + tail;
    const before = this.stored;
    const isPlan = this.#reader.isPlan(pasted, head, tail);
    void this.#edit(text, side, false);
    const { stored, editOf } = this.history.current;
    if (!(await isPlan) || textOf(this.stored, side) !== text) return;
    this.history.amend(before);
    await this.paste(pasted, side);
    if (textOf(this.stored, side) !== pasted || !this.#screen.drawn) return;
    this.#insertion = { side, stored, editOf };
    this.#screen.notice("What you pasted is a plan itself, so it was opened.", {
      label: "Insert it instead",
      data: { do: "insert" },
    });
  }

  async #draw(byHand?: string): Promise<boolean> {
    const stored = this.stored;
    this.#fault = undefined;
    this.#insertion = undefined;
    for (const side of [0, 1] as const) {
      this.#editors[side].text = textOf(stored, side);
      this.#editors[side].errorLine = 0;
    }
    this.#showControls();
    const drawn = await this.#reader.draw(byHand);
    if (stored.text === this.stored.text) this.showTexts();
    // A text can reach a closed box with no paste event, as from a phone's clipboard bar. The next key is a shortcut.
    if (drawn && this.#editors.some((editor) => editor.awaitsPaste)) this.#screen.focusView();
    return drawn;
  }

  #showControls(): void {
    showControls(this.#screen.root, this.history, this.#comparing);
  }
}
