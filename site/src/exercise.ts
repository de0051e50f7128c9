// The dialog that makes an exercise. Go writes its form, and reads it again whenever a button is pressed.

import { questionsOf, type Stored, sameDocument } from "./document.ts";
import { closest, find, messageOf } from "./dom.ts";
import type { Answer } from "./engine.ts";
import type { View } from "./protocol.ts";

interface Owner {
  ask(argument: string): Promise<Answer | undefined>;
  addStyle(css: string): void;
  /** Takes the view that has the finished exercise. */
  finish(view: View): void;
}

export class ExerciseDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #body: HTMLElement;
  readonly #owner: Owner;
  /** The document that the form holds a draft for. Closing the dialog keeps the draft. */
  #draftOf: Stored | undefined;

  constructor(dialog: HTMLDialogElement, owner: Owner) {
    this.#dialog = dialog;
    this.#body = find(dialog, "div");
    this.#owner = owner;
    this.#body.addEventListener("click", (event) => {
      const command = closest(event, "button")?.getAttribute("value");
      if (command) void this.#press(command);
    });
  }

  async open(stored: Stored): Promise<void> {
    const draftOf = this.#draftOf;
    const questions = ({ view }: Stored): string => JSON.stringify(questionsOf(view));
    const hasDraft = draftOf && sameDocument(draftOf, stored) && questions(draftOf) === questions(stored);
    if (!hasDraft) await this.#send([""]);
    this.#draftOf = stored;
    this.#dialog.showModal();
  }

  async #press(command: string): Promise<void> {
    const form = find<HTMLFormElement>(this.#body, "form");
    const fields = [...new FormData(form)].flat().map((field) => String(field).replaceAll("\0", ""));
    const problem = find(form, ".problem");
    form.inert = true; // what is typed now would not be in the next form
    try {
      await this.#send([command, ...fields]);
    } catch (error) {
      Object.assign(problem, { role: "alert", textContent: messageOf(error) });
      problem.scrollIntoView({ block: "nearest" });
    }
    form.inert = false;
    if (problem.role) find(form, ".primary").focus();
  }

  async #send(fields: string[]): Promise<void> {
    const answer = await this.#owner.ask(fields.join("\0"));
    if (!answer) throw new Error("Cancelled.");
    const { form, style = "" } = answer.parts;
    if (form) {
      this.#owner.addStyle(style);
      this.#body.innerHTML = form;
      find(this.#body, "[autofocus]").focus();
      return;
    }
    this.#draftOf = undefined;
    this.#dialog.close();
    this.#owner.finish(answer.response.view);
  }
}
