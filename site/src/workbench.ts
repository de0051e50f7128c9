// The graph with all its views and controls, in an element's shadow root.
// Its desk has the open document; all that it knows of plans it asks of Go.

import { authoredOrigins, authoredView } from "./authored.ts";
import { type Side, textOf, textsOf } from "./comparing.ts";
import { Desk } from "./desk.ts";
import { pointsIntoPlan, type Stored } from "./document.ts";
import { find, messageOf } from "./dom.ts";
import { EarlierDialog } from "./earlier.ts";
import { type Answer, bareRequest, Engine } from "./engine.ts";
import { listen } from "./events.ts";
import { ExerciseDialog } from "./exercise.ts";
import { listenForIntake } from "./intake.ts";
import { linkTo } from "./links.ts";
import { isLargeJSON, Loader, type Origin, originOf } from "./loading.ts";
import type { Response, View } from "./protocol.ts";
import { type Offer, Screen } from "./screen.ts";
import { Search } from "./search.ts";
import { type Choices, ShareDialog } from "./share.ts";
import { follow } from "./sight.ts";
import { themeOf } from "./theme.ts";

export const engine = new Engine();
let workbenches = 0;

class Refusal extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super(response.error);
    this.response = response;
  }
}

export class Workbench {
  readonly desk: Desk;
  readonly #key = `workbench ${++workbenches}`;
  readonly #host: HTMLElement;
  readonly #authoredView: () => View;
  readonly #screen: Screen;
  readonly #loader: Loader;
  readonly #search: Search;
  /** A new array for each new input. An answer about an older one is dropped. */
  #texts: string[] = [];
  /** Each action needs the view that the one before it left. */
  #queue: Promise<unknown> = Promise.resolve();

  /** Fills the host's shadow root. view gives what the author asked to see. */
  constructor(host: HTMLElement, view: () => View = () => authoredView(host)) {
    this.#host = host;
    this.#authoredView = view;
    this.#screen = new Screen(host, (action, argument, side) => this.act(action, argument, side));
    this.#loader = new Loader(engine, this.#key, this.#screen);
    this.#search = new Search(this.#screen, (action, argument) => this.act(action, argument));
    this.desk = new Desk(this.#screen, {
      draw: (byHand) => this.#draw(byHand),
      decode: (files) => this.#loader.load(files),
      join: engine.join,
      isPlan: (pasted, head, tail) => engine.isPlan(pasted, head, tail),
      originalOf: async (output) => {
        const answer = await this.#ask("original", output, -1).catch(() => undefined);
        return answer?.response.side ? 1 : 0;
      },
      authoredView: view,
    });
    const share = new ShareDialog(
      find(this.#screen.root, "dialog.share"),
      (action, argument, choices) => this.#queue.then(() => this.#ask(action, argument, -1, choices)),
      (packed) => linkTo(packed, this.#host.hasAttribute("app")),
    );
    const exercise = new ExerciseDialog(find(this.#screen.root, "dialog.exercise"), {
      ask: (argument) => this.#queue.then(() => this.#ask("exercise", argument, -1)),
      addStyle: (css) => this.#screen.addStyle(css),
      finish: (view) => {
        this.desk.view = view;
        void this.desk.reopen();
        share.open();
      },
    });
    const earlier = new EarlierDialog(find(this.#screen.root, "dialog.earlier"), this.desk);
    listenForIntake(this.#screen.app, host, this.desk);
    listen(this.#screen, this.desk, {
      act: (action, argument, side) => this.act(action, argument, side),
      search: () => this.#search.focus(),
      earlier: () => earlier.open(),
      share: () => share.open(),
      exercise: () => void exercise.open(this.stored).catch((error) => this.fail(messageOf(error))),
      cancel: () => {
        this.#cancel();
        this.#screen.alert(this.stored.text ? "Cancelled. Your text is still here." : "Cancelled.");
      },
    });
  }

  /** Frees what the Worker holds. It is only a cache, so the workbench stays usable. */
  release(): void {
    engine.release(this.#key);
  }

  /** Goes back to the author's view. */
  restart(): void {
    this.desk.view = this.#authoredView();
    if (this.#texts.length > 0) void this.desk.reopen();
  }

  focus(): void {
    this.#screen.focusView();
  }

  get stored(): Stored {
    return this.desk.stored;
  }

  show(text: string, after = ""): Promise<boolean> {
    if (isLargeJSON(text) || isLargeJSON(after)) return this.#load(() => [text, after].map(originOf));
    return this.desk.open(this.#authored(text, after));
  }

  /** Shows the text that the author gave the host, inline or by src. */
  async load(): Promise<void> {
    await this.#load(() => authoredOrigins(this.#host));
  }

  fail(message: string): void {
    this.#screen.alert(message);
  }

  /** Carries out one of the actions of internal/session. */
  act(action: string, argument = "", side = -1): Promise<boolean> {
    const texts = this.#texts;
    const done = this.#queue.then(() => texts === this.#texts && this.#act(action, argument, side));
    this.#queue = done;
    return done;
  }

  get #editable(): boolean {
    return this.#host.hasAttribute("editable");
  }

  /** Texts as a document, in the view that the author asked for. */
  #authored(text = "", after = ""): Stored {
    return { text, after: after || undefined, view: this.#authoredView() };
  }

  /** An element that cannot be edited shows its author's text in the picture's place. */
  #clearPicture(): void {
    this.#screen.state = this.#editable ? "empty" : "waiting";
  }

  #cancel(): void {
    this.#loader.cancel();
    engine.cancel(this.#key);
  }

  #draw(byHand = ""): Promise<boolean> {
    this.#cancel();
    // Only an editable element has a way back to what it showed before.
    if (!this.#editable) this.desk.history.forget();
    const { text, after } = this.stored;
    this.#texts = textsOf(text, after);
    this.#screen.part("lesson").innerHTML = this.desk.history.current.lesson ?? "";
    this.#search.clear();
    this.#host.dispatchEvent(new Event("plan-change"));
    if (text.trim() === "" && this.#editable) {
      this.#screen.state = "empty";
      this.#screen.alert();
      return Promise.resolve(false);
    }
    const done = this.#open(byHand);
    this.#queue = done;
    return done;
  }

  async #open(byHand: string): Promise<boolean> {
    const texts = this.#texts;
    const { editOf } = this.desk.history.current;
    if (editOf && pointsIntoPlan(editOf.view)) {
      const view = await this.#viewAfterEdit(editOf);
      if (texts !== this.#texts) return false;
      if (view) this.desk.view = view;
    }
    return this.#act("open", byHand, -1);
  }

  /** Asks what an edit has made of a document's view. If the new text is refused, drawing it will say so. */
  async #viewAfterEdit(old: Stored): Promise<View | undefined> {
    const request = { ...bareRequest(this.#key, "follow"), view: { ...old.view, engine: this.stored.view.engine } };
    const sides: Side[] = old.after ? [0, 1] : [0];
    const texts = sides.flatMap((side) => [textOf(old, side), textOf(this.stored, side)]);
    const answer = await engine.ask(request, texts).catch(() => undefined);
    return answer?.response.error ? undefined : answer?.response.view;
  }

  /** origins is a function, so that its error is shown as that of the load. */
  async #load(origins: () => Origin[]): Promise<boolean> {
    const before = this.#texts;
    try {
      const texts = await this.#loader.load(origins());
      if (!texts || before !== this.#texts) return false;
      return await this.desk.open(this.#authored(...texts));
    } catch (error) {
      if (before !== this.#texts) return false;
      this.#clearPicture();
      this.fail(messageOf(error));
      return false;
    }
  }

  async #ask(action: string, argument: string, side: number, choices?: Choices): Promise<Answer | undefined> {
    const dark = action === "export" && themeOf(this.#host) === "dark";
    const room = this.#screen.room(action, this.#texts.length);
    const request = {
      key: this.#key,
      action,
      argument,
      side,
      redact: false,
      dark,
      search: this.#search.words,
      passed: this.#host.dataset.passed,
      view: this.stored.view,
      ...room,
      ...choices,
    };
    const answer = await engine.ask(request, this.#texts);
    if (answer?.response.error) throw new Refusal(answer.response);
    return answer;
  }

  async #act(action: string, argument: string, side: number): Promise<boolean> {
    const screen = this.#screen;
    const texts = this.#texts;
    if (action === "engine" && !screen.drawn) return this.desk.retry(argument);
    screen.busy = true;
    try {
      const answer = await this.#ask(action, argument, side);
      if (texts !== this.#texts) return false;
      if (answer) return await this.#accept(answer, action);
      if (action === "open") screen.state = "empty";
    } catch (error) {
      if (texts !== this.#texts) return false;
      const isSupplement = action === "open" && error instanceof Refusal && error.response.joins;
      const joining = isSupplement ? this.desk.takeSupplement(error.response.side ? 1 : 0) : undefined;
      if (joining) return await joining;
      if (action === "engine") this.desk.refuseEngine(argument);
      if (action === "open" || action === "engine") this.#refuse(error);
      screen.alert(messageOf(error), ...(error instanceof Refusal ? this.#waysOut(error.response) : []));
    } finally {
      if (texts === this.#texts || !this.stored.text.trim()) screen.busy = false;
    }
    screen.resetMenus();
    return false;
  }

  #refuse(error: unknown): void {
    this.desk.history.current.refused = error instanceof Refusal; // any other failure may pass
    this.#clearPicture();
    this.#host.dispatchEvent(new Event("plan-change"));
  }

  /** The buttons beside a refusal. */
  #waysOut({ offer, line, side }: Response): Offer[] {
    const offers: Offer[] = offer ? [{ label: "Show the queries", data: { act: "help", arg: offer } }] : [];
    if (!this.#editable) return offers;
    if (line) {
      this.desk.blame(side ? 1 : 0, line);
      offers.push({ label: `Go to line ${line}`, data: { do: "line" } });
    }
    if (this.desk.history.canGoBack && !this.#screen.drawn) {
      offers.push({ label: "Back to what was open", data: { do: "back" } });
    }
    return offers;
  }

  async #accept(answer: Answer, action: string): Promise<boolean> {
    const screen = this.#screen;
    const { parts, response } = answer;
    if (parts.style) screen.addStyle(parts.style);
    if (parts.dialog !== undefined) {
      screen.showDialog(parts.dialog);
      return true;
    }
    if (action === "look-up") {
      screen.part("found").innerHTML = parts.found ?? "";
      return true;
    }
    if (action === "lesson" || action === "course") {
      find<HTMLDialogElement>(screen.root, "dialog.reading").close();
      if (action === "course") return this.desk.open({ text: parts.text ?? "", view: response.view });
      return this.desk.openLesson(this.#authored(parts.text, parts.after), parts.lesson);
    }
    for (const side of [0, 1] as const) {
      const record = parts[`record${side}`];
      if (record === undefined) continue;
      this.#texts[side] = record; // in place, since the Worker has it already
      this.desk.reduce(side, record);
    }
    this.desk.view = response.view;
    const entry = this.desk.history.current;
    if (response.titles) Object.assign(entry, { titles: response.titles, name: response.name });
    entry.refused = undefined;
    entry.editOf = undefined;
    if (action !== "resize") screen.alert(); // a message itself changes the picture's room
    screen.state = "drawn";
    screen.show(answer);
    if (action === "open") this.desk.showTexts(); // before anything is measured, so that one layout serves both
    follow(screen, action, answer);
    this.#host.dispatchEvent(new Event("plan-change"));
    return true;
  }
}
