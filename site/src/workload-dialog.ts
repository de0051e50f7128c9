// Many plans at once, in a dialog that fills the page. Go writes the report; this feeds it files, and serves the
// controls.

import type { Desk } from "./desk.ts";
import { closest, copyCode, download, find, messageOf, styleSheet } from "./dom.ts";
import css from "./workload.css";
import template from "./workload.html";
import { Cancelled, type Choice, type Setup, WorkloadClient } from "./workload-client.ts";
import { picked, type Source, withKnownNames } from "./workload-files.ts";
import { WorkloadReport } from "./workload-report.ts";

const NO_SETUP: Setup = { ddl: "", nodes: 0, keys: [], whatIf: [] };
/** Work that ends sooner shows no progress, which would only make the report jump. */
const QUICK_MS = 150;

function withChoice(choices: Choice[], choice: Choice): Choice[] {
  return [...choices.filter(({ table }) => table !== choice.table), choice];
}

export class WorkloadDialog {
  readonly dialog = Object.assign(document.createElement("dialog"), { id: "workload", ariaLabel: "Workload" });
  readonly #root: ShadowRoot;
  readonly #desk: Desk;
  readonly #report: WorkloadReport;
  readonly #client = new WorkloadClient((done, plans) => {
    this.#part<HTMLProgressElement>("progress").value = done;
    this.#part("[role=status]").textContent = plans && `Read ${plans}.`;
  });
  /** What the shown report is of. A change that fails or is cancelled leaves them as they were. */
  #sources: Source[] = [];
  #setup = NO_SETUP;
  /** Whether the report, as it is now, was exported. */
  #exported = false;
  /** The text of the plan that was last opened from the report. */
  #opened = "";
  #scrolled = 0;
  #queue: Promise<void> = Promise.resolve();

  constructor(desk: Desk) {
    this.#desk = desk;
    const host = this.dialog.appendChild(document.createElement("div"));
    this.#root = host.attachShadow({ mode: "open" });
    this.#root.adoptedStyleSheets = [styleSheet(css)];
    this.#root.innerHTML = template;
    this.#report = new WorkloadReport(this.#root);
    this.#root.addEventListener("click", (event) => this.#click(event));
    this.#root.addEventListener("change", (event) => this.#change(event));
    this.#root.addEventListener("submit", (event) => this.#submit(event as SubmitEvent));
    this.#root.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes((event as KeyboardEvent).key) || !closest(event, "[data-table]")) return;
      event.preventDefault();
      this.#click(event);
    });
    const body = this.#part(".body");
    body.addEventListener("scroll", () => {
      if (this.dialog.open) this.#scrolled = body.scrollTop;
    });
    this.#report.show("");
    document.body.append(this.dialog);
    // The plans outlast a reload, so a user expects that of the report too. The browser asks before it is lost.
    addEventListener("beforeunload", (event) => {
      if (this.hasReport && !this.#exported) event.preventDefault();
    });
  }

  get hasReport(): boolean {
    return this.#sources.length > 0;
  }

  /** Whether a text is the one that was pasted into the workload, or last opened from it. */
  covers(text: string): boolean {
    return text === this.#opened || this.#sources.some(({ identity }) => identity === text);
  }

  /** Opens the dialog where it was left. */
  open(): void {
    if (this.dialog.open) return;
    this.dialog.showModal();
    this.#part(".body").focus();
    this.#part(".body").scrollTop = this.#scrolled;
  }

  /** Adds to the workload if it is in sight, and otherwise starts a new one. */
  take(arriving: Source[] | Promise<Source[]>): void {
    const adds = this.dialog.open;
    this.open();
    this.#work(async () => {
      const old = adds ? this.#sources : [];
      const known = new Set(old.map(({ identity }) => identity));
      const sources = await arriving;
      const fresh = sources.filter(({ identity }) => !known.has(identity));
      if (sources.length === 0) throw new Error("There are no files in that.");
      if (fresh.length === 0) throw new Error("That is in the workload already.");
      if (!adds && !this.#mayDiscard("Replace it with a report on the new plans?")) return;
      await this.#update([...old, ...withKnownNames(fresh, old)], adds ? this.#setup : NO_SETUP);
      if (!adds) this.#part(".body").scrollTop = 0;
    });
  }

  /** Asks before a report is lost, unless it was exported as it is. */
  #mayDiscard(question: string): boolean {
    return !this.hasReport || this.#exported || confirm(`The workload’s report has not been exported. ${question}`);
  }

  async #startAgain(): Promise<void> {
    if (this.#mayDiscard("Discard it and start again?")) await this.#update([], NO_SETUP);
  }

  #part<T extends HTMLElement = HTMLElement>(selector: string): T {
    return find<T>(this.#root, selector);
  }

  /** Shows an error, or clears it. */
  #alert(message: string): void {
    const paragraph = this.#part(".top .caution");
    paragraph.hidden = !message;
    paragraph.role = message ? "alert" : null;
    paragraph.textContent = message;
  }

  /** Runs one job after another, with progress and any error in the top bar. */
  #work(job: () => Promise<void>): void {
    this.#queue = this.#queue.then(async () => {
      const progress = this.#part(".progress");
      this.#alert("");
      this.#part("progress").removeAttribute("value");
      this.#part("[role=status]").textContent = "";
      const timer = setTimeout(() => progress.removeAttribute("hidden"), QUICK_MS);
      try {
        await job();
      } catch (error) {
        this.#alert(error instanceof Cancelled ? "Cancelled." : messageOf(error));
      }
      clearTimeout(timer);
      if (progress.contains(this.#root.activeElement)) this.#part(".body").focus();
      progress.hidden = true;
    });
  }

  async #update(sources: Source[], setup: Setup): Promise<void> {
    const html = sources.length > 0 ? await this.#client.report(sources, setup) : "";
    this.#sources = sources;
    this.#setup = setup;
    this.#exported = false;
    if (setup === NO_SETUP) this.#part<HTMLFormElement>(".setup").reset();
    this.#report.show(html);
  }

  #alter(change: (setup: Setup) => Partial<Setup>): void {
    this.#work(() => this.#update(this.#sources, { ...this.#setup, ...change(this.#setup) }));
  }

  #click(event: Event): void {
    const control = closest(event, "[data-do], [data-key], [data-table], [data-plans], [data-copy]");
    if (!control) return;
    const { do: action, key, table, plans } = control.dataset;
    if (key) this.#try({ table: this.#report.table, key });
    else if (table) this.#report.choose(table)?.querySelector("button")?.focus();
    else if (plans) this.#work(() => this.#openPlans(plans.split(",")));
    else if (action) this.#actions[action]?.();
    else void copyCode(control);
  }

  readonly #actions: Record<string, () => void> = {
    files: () => this.#part("[name=files]").click(),
    folder: () => this.#part("[name=folder]").click(),
    clear: () => this.#work(() => this.#startAgain()),
    export: () => this.#work(() => this.#export()),
    close: () => this.dialog.close(),
    cancel: () => this.#client.cancel(),
    advice: () => this.#alter(() => ({ whatIf: [] })),
    infer: () => this.#alter(() => ({ ddl: "", keys: [] })),
  };

  #try(choice: Choice): void {
    this.#alter(({ whatIf }) => ({ whatIf: withChoice(whatIf, choice) }));
  }

  #change({ target }: Event): void {
    if (target instanceof HTMLSelectElement && target.matches("[data-choose]")) this.#report.choose(target.value);
    if (!(target instanceof HTMLInputElement && target.files)) return;
    this.take(picked(target.files));
    target.value = "";
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const choice = { table: this.#report.table, key: String(fields.get("key")) };
    if (fields.has("ddl")) {
      this.#alter(() => ({ ddl: String(fields.get("ddl")), nodes: Number(fields.get("nodes")) }));
    } else if (event.submitter?.getAttribute("value") === "present") {
      this.#alter(({ keys }) => ({ keys: withChoice(keys, choice) }));
    } else {
      this.#try(choice);
    }
  }

  async #openPlans(places: string[]): Promise<void> {
    const [first = "", second] = places;
    const before = await this.#client.plan(this.#sources, first);
    const after = second && (await this.#client.plan(this.#sources, second));
    this.#opened = before.text;
    this.dialog.close();
    void (after ? this.#desk.compare(before, after) : this.#desk.open(before));
  }

  async #export(): Promise<void> {
    const format = this.#part<HTMLSelectElement>(".tools select").value;
    const redact = this.#part<HTMLInputElement>("[name=redact]").checked;
    const file = await this.#client.export(this.#sources, this.#setup, format, redact);
    download(`workload.${format === "text" ? "txt" : format}`, new Blob([file]));
    this.#exported = true;
  }
}
