// Many plans at once, in a dialog that fills the page. Go writes the report; this feeds it files and serves its controls.

import { closest, copy, download, find, label, messageOf } from "./dom.ts";
import type { PlanScope } from "./element.ts";
import css from "./workload.css";
import template from "./workload.html";
import { Cancelled, type Choice, type Setup, WorkloadClient } from "./workload-client.ts";
import { dropped, holdsMany, picked, type Source } from "./workload-files.ts";

const NO_SETUP: Setup = { ddl: "", nodes: 0, keys: [], whatIf: [] };
/** Work that ends sooner shows no progress, which would only make the report jump. */
const QUICK_MS = 150;

function withChoice(choices: Choice[], choice: Choice): Choice[] {
  return [...choices.filter(({ table }) => table !== choice.table), choice];
}

function pasted(text: string): Source {
  return { name: "pasted text", content: new Blob([text]), identity: text };
}

class Workload {
  readonly dialog = Object.assign(document.createElement("dialog"), { ariaLabel: "Workload" });
  readonly #root: ShadowRoot;
  readonly #scope: PlanScope;
  readonly #client = new WorkloadClient((done, plans) => {
    this.#part<HTMLProgressElement>("progress").value = done;
    this.#part("[role=status]").textContent = plans && `Read ${plans}.`;
  });
  /** What the shown report is of. A change that fails or is cancelled leaves them as they were. */
  #sources: Source[] = [];
  #setup = NO_SETUP;
  #table = "";
  #opened = "";
  #scrolled = 0;
  #queue: Promise<void> = Promise.resolve();

  constructor(scope: PlanScope) {
    this.#scope = scope;
    const host = this.dialog.appendChild(document.createElement("div"));
    Object.assign(this.dialog.style, {
      width: "100%",
      maxWidth: "none",
      height: "100%",
      maxHeight: "none",
      padding: 0,
      border: 0,
    });
    host.style.height = "100%";
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.#root = host.attachShadow({ mode: "open" });
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.innerHTML = template;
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
    this.#show("");
    document.body.append(this.dialog);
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
      if (fresh.length === 0)
        throw new Error(sources.length > 0 ? "That is in the workload already." : "There are no files in that.");
      await this.#update([...old, ...fresh], adds ? this.#setup : NO_SETUP);
      if (!adds) this.#part(".body").scrollTop = 0;
    });
  }

  #part<T extends HTMLElement = HTMLElement>(selector: string): T {
    return find<T>(this.#root, selector);
  }

  /** Runs one job after another, with progress and any error in the top bar. */
  #work(job: () => Promise<void>): void {
    this.#queue = this.#queue.then(async () => {
      const [progress, message] = [this.#part(".progress"), this.#part(".top .caution")];
      Object.assign(message, { hidden: true, role: null });
      this.#part("progress").removeAttribute("value");
      this.#part("[role=status]").textContent = "";
      const timer = setTimeout(() => progress.removeAttribute("hidden"), QUICK_MS);
      try {
        await job();
      } catch (error) {
        Object.assign(message, {
          hidden: false,
          role: "alert",
          textContent: error instanceof Cancelled ? "Cancelled." : messageOf(error),
        });
      }
      clearTimeout(timer);
      if (progress.contains(this.#root.activeElement)) this.#part(".body").focus();
      progress.hidden = true;
    });
  }

  async #update(sources: Source[], setup: Setup): Promise<void> {
    const html = sources.length > 0 ? await this.#client.report(sources, setup) : "";
    [this.#sources, this.#setup] = [sources, setup];
    if (setup === NO_SETUP) this.#part<HTMLFormElement>(".setup").reset();
    this.#show(html);
  }

  #alter(change: (setup: Setup) => Partial<Setup>): void {
    this.#work(() => this.#update(this.#sources, { ...this.#setup, ...change(this.#setup) }));
  }

  #show(html: string): void {
    const report = this.#part(".report");
    const focused = report.contains(this.#root.activeElement) ? (this.#root.activeElement as HTMLElement) : undefined;
    report.innerHTML = html;
    this.#part(".empty").hidden = html !== "";
    for (const element of this.#root.querySelectorAll<HTMLElement>("[data-needs-report]")) element.hidden = html === "";
    this.#part("details").hidden = !report.querySelector(".whatif");
    const keys = [...(this.#choose(this.#table)?.querySelectorAll<HTMLElement>("[data-key]") ?? [])];
    const control = keys.find((key) => key.dataset.key === focused?.dataset.key) ?? keys[0] ?? this.#part(".body");
    if (focused) control.focus({ preventScroll: true });
  }

  /** Shows one table's keys, and returns their form. */
  #choose(table: string): HTMLElement | undefined {
    this.#table = table;
    const forms = [...this.#root.querySelectorAll<HTMLElement>("[data-for]")];
    for (const form of forms) form.hidden = form.dataset.for !== table;
    for (const box of this.#root.querySelectorAll<SVGElement>("[data-table]"))
      box.classList.toggle("chosen", box.dataset.table === table);
    for (const menu of this.#root.querySelectorAll<HTMLSelectElement>("[data-choose]")) {
      menu.value = table;
      menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    }
    return forms.find((form) => !form.hidden);
  }

  #click(event: Event): void {
    const control = closest(event, "[data-do], [data-key], [data-table], [data-plans], [data-copy]");
    if (!control) return;
    const { do: action, key, table, plans } = control.dataset;
    if (key) this.#try({ table: this.#table, key });
    else if (table) this.#choose(table)?.querySelector("button")?.focus();
    else if (plans) this.#work(() => this.#openPlans(plans.split(",")));
    else if (action) this.#actions[action]?.();
    else void copy(control, control.previousElementSibling?.textContent ?? "");
  }

  readonly #actions: Record<string, () => void> = {
    files: () => this.#part("[name=files]").click(),
    folder: () => this.#part("[name=folder]").click(),
    clear: () => this.#work(() => this.#update([], NO_SETUP)),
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
    if (target instanceof HTMLSelectElement && target.matches("[data-choose]")) this.#choose(target.value);
    if (!(target instanceof HTMLInputElement && target.files)) return;
    this.take(picked(target.files));
    target.value = "";
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const choice = { table: this.#table, key: String(fields.get("key")) };
    if (fields.has("ddl")) this.#alter(() => ({ ddl: String(fields.get("ddl")), nodes: Number(fields.get("nodes")) }));
    else if (event.submitter?.getAttribute("value") === "present")
      this.#alter(({ keys }) => ({ keys: withChoice(keys, choice) }));
    else this.#try(choice);
  }

  async #openPlans(places: string[]): Promise<void> {
    const [first = "", second] = places;
    const before = await this.#client.plan(this.#sources, first);
    const after = second && (await this.#client.plan(this.#sources, second));
    this.#opened = before.text;
    this.dialog.close();
    void (after ? this.#scope.desk.compare(before, after) : this.#scope.desk.open(before));
  }

  async #export(): Promise<void> {
    const format = this.#part<HTMLSelectElement>(".tools select").value;
    const redact = this.#part<HTMLInputElement>("[name=redact]").checked;
    const file = await this.#client.export(this.#sources, this.#setup, format, redact);
    download(`workload.${format === "text" ? "txt" : format}`, new Blob([file]));
  }
}

export function setUpWorkload(menu: HTMLElement, scope: PlanScope): void {
  let made: Workload | undefined;
  const opener = Object.assign(document.createElement("button"), { type: "button", textContent: "Workload" });
  /** The open text, if it has several plans and has not been reported on. */
  let transcript = "";

  function relabel(): void {
    const hasSeveral = scope.shadowRoot?.querySelector("[data-act=plan]") && !made?.covers(scope.text);
    transcript = hasSeveral ? scope.text : "";
    const otherwise = made?.hasReport ? "Back to the workload" : "Workload";
    label(opener, transcript ? "Report on all these plans" : otherwise);
    opener.style.fontWeight = transcript || made?.hasReport ? "700" : "";
  }

  function workload(): Workload {
    if (made) return made;
    made = new Workload(scope);
    made.dialog.addEventListener("close", relabel);
    return made;
  }

  opener.addEventListener("click", () => {
    if (transcript) workload().take([pasted(transcript)]);
    else workload().open();
  });
  scope.addEventListener("plan-change", relabel);
  menu.prepend(opener);

  // These run before the element's own, which pass over an event that has been taken.
  function intake(event: Event, transfer: DataTransfer | null): void {
    const isOpen = made?.dialog.open;
    if (!transfer || (!isOpen && (!holdsMany(transfer) || document.querySelector("dialog[open]")))) return;
    const [text, inField] = [
      transfer.getData("text/plain"),
      (event.composedPath()[0] as Element).matches?.("input, textarea"),
    ];
    const hasFiles = [...transfer.files].some((file) => !file.type.startsWith("image/"));
    if (!hasFiles && (inField || !text.trim())) return;
    event.preventDefault();
    workload().take(hasFiles ? dropped(transfer) : [pasted(text)]);
  }
  addEventListener("drop", (event) => intake(event, event.dataTransfer), true);
  addEventListener("paste", (event) => intake(event, event.clipboardData), true);
}
