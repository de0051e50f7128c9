// Random actions on the page, each checked against a model of the history that is too simple to be wrong.

import { button, choose, chooseEngine, expect, pressPaste, test } from "./harness.ts";

const SEEDS = [2, 3, 6];
const ACTIONS = 40;

/** A line of steps with a finger on one, and every text that was ever open. */
class Model {
  line = [];
  at = -1;
  listed = new Set();

  get open() {
    return this.line[this.at];
  }

  step(text, engine = "") {
    const repeats = this.open?.text === text && this.open.engine === engine;
    this.line = [...this.line.slice(0, repeats ? this.at : this.at + 1), { text, engine }];
    this.at = this.line.length - 1;
    this.listed.add(text);
  }

  move(offset) {
    if (this.line[this.at + offset]) this.at += offset;
  }
}

const isDrawn = ({ text, engine }) => text.startsWith("Seq Scan") && engine !== "trino";
const plan = (table) => `Seq Scan on ${table}  (cost=0.00..1.00 rows=1 width=4)`;
/** Every text has one such name, and so has its row in the list. */
const nameIn = (text) => text.match(/name\d+/)[0];

/** Park and Miller's generator. */
function chooser(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48271) % 2147483647;
    return list[state % list.length];
  };
}

async function pasteOnPage(page, model, text) {
  await page.locator("h1").click();
  await pressPaste(page, text);
  model.step(text);
}

/** Each takes the page, the model, a name that no text has had, and a way to choose at random. */
const actions = {
  paste: (page, model, name) => pasteOnPage(page, model, plan(name)),
  "paste no plan": (page, model, name) => pasteOnPage(page, model, name),
  async edit(page, model, name) {
    const { text, engine } = model.open;
    const old = nameIn(text);
    await button(page, "Edit").click();
    const box = page.locator("textarea").first();
    await box.evaluate(
      (area, [from, to]) => area.setSelectionRange(from, to),
      [text.indexOf(old) + 1, text.indexOf(old) + old.length],
    );
    await page.keyboard.type(name.slice(1));
    await page.keyboard.press("Escape");
    model.step(text.replace(old, name), engine);
  },
  async undo(page, model) {
    await page.keyboard.press("Control+Z");
    model.move(-1);
  },
  async redo(page, model) {
    await page.keyboard.press("Control+Shift+Z");
    model.move(1);
  },
  reload: (page) => page.reload(),
  async "wrong engine"(page, model) {
    if (!isDrawn(model.open)) return;
    await chooseEngine(page, "trino");
    model.step(model.open.text, "trino");
  },
  async "go back"(page, model) {
    const drawn = model.line.slice(0, model.at).findLastIndex(isDrawn);
    if (isDrawn(model.open) || drawn < 0) return;
    await button(page, "Back to what was open").click();
    model.at = drawn;
  },
  async "open from the list"(page, model, _, anyOf) {
    const { text } = anyOf(model.line.filter(isDrawn));
    await choose(page, "History");
    await page
      .locator(".earlier")
      .getByRole("button", { name: new RegExp(`${nameIn(text)}\\b`) })
      .click();
    model.step(text);
  },
};
/** Long runs of undo and redo are where the faults hide, so those are drawn more often. */
const deck = [...Object.keys(actions), "undo", "undo", "undo", "redo", "edit", "go back"];

function seen(page) {
  return page.locator("plan-scope").evaluate(({ stored, shadowRoot }) => {
    const find = (selector) => shadowRoot.querySelector(selector);
    return {
      text: find("textarea").value,
      engine: stored.view.engine ?? "",
      shows: find(".alerts [role=alert]") ? "a refusal" : find("[data-operator]")?.textContent.match(/name\d+/)?.[0],
      canUndo: !find("[data-do=undo]").ariaDisabled,
      canRedo: !find("[data-do=redo]").ariaDisabled,
    };
  });
}

function listed(page) {
  return page.locator("plan-scope").evaluate(({ shadowRoot }) => {
    shadowRoot.querySelector("[data-do=earlier]").click();
    shadowRoot.querySelector("dialog.earlier").close();
    return [...shadowRoot.querySelectorAll(".earlier li button")].map((row) => row.textContent);
  });
}

for (const seed of SEEDS) {
  test(`the history follows its model through random actions, seed ${seed}`, async ({ app }) => {
    const model = new Model();
    const anyOf = chooser(seed);
    const done = [];
    for (let i = 0; i < ACTIONS; i++) {
      const action = i === 0 ? "paste" : anyOf(deck);
      done.push(action);
      await actions[action](app, model, `name${i}`, anyOf);
      const { open, at, line } = model;
      const shows = isDrawn(open) ? nameIn(open.text) : "a refusal";
      await expect
        .poll(() => seen(app), { message: done.join(", "), intervals: [20] })
        .toEqual({ ...open, shows, canUndo: at > 0, canRedo: at < line.length - 1 });
      expect((await listed(app)).map(nameIn).sort(), done.join(", ")).toEqual([...model.listed].map(nameIn).sort());
    }
  });
}
