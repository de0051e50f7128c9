import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, choose, downloaded, expect, expectTexts, fixture, root, show, test } from "./harness.ts";

const [sick, skew] = [fixture("lessons/large-broadcast"), fixture("lessons/skew")];
const status = (page) => page.locator("#shelf [role=status]");
const names = (page) => page.locator("#shelf li > :first-child");

async function save(page, text, name) {
  await show(page, text);
  await choose(page, "Saved");
  await page.keyboard.type(name);
  await button(page, "Save").dblclick();
  await expect(button(page, `Open ${name}`)).toBeVisible();
}

async function importFile(page, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import").click()]);
  await chooser.setFiles({ name: "saved.json", mimeType: "application/json", buffer: Buffer.from(buffer) });
}

test("a double click saves once, and saving asks the browser to keep the storage", async ({ app }) => {
  await choose(app, "Saved");
  await expect(app.getByText("It may clear them")).toBeVisible();
  await app.keyboard.press("Escape");
  await app.evaluate(() => {
    navigator.storage.persist = async () => true;
  });
  await save(app, sick, "nightly");
  await expect(app.getByText("until you delete them")).toBeVisible();
  await expect(names(app)).toHaveText(["nightly"]);
});

test("saved plans are renamed without overwriting, exported, and imported elsewhere", async ({ app, browser }) => {
  await save(app, sick, "a");
  await app.keyboard.press("Escape");
  await save(app, skew, "b");
  app.once("dialog", (dialog) => dialog.accept("a"));
  await button(app, "Rename b").click();
  await expect(names(app)).toHaveText(["a", "a (2)"]);
  const file = await downloaded(app, button(app, "Export all"));

  const other = await browser.newPage();
  await other.goto(app.url());
  await choose(other, "Saved");
  await importFile(other, file);
  await expect(status(other)).toContainText("Imported 2 of 2.");
  await importFile(other, file);
  await expect(status(other)).toContainText("2 already here.");
  await expect(names(other)).toHaveText(["a", "a (2)"]);
  await button(other, "Open a (2)").click();
  await expectTexts(other, skew);
  await other.close();
});

test("format 1 of an export imports whole, and a bad file says what is wrong", async ({ app }) => {
  const file = readFileSync(join(root, "testdata/stored/saved-v1.json"), "utf8");
  await choose(app, "Saved");
  for (const [content, message] of [
    [sick, "not an export"],
    [file.slice(0, -40), "cut off"],
    [file.replace('"version": 1', '"version": 2'), "newer Planscope"],
    [file.replace("v1.H4sI", "v1.xxxx"), "Imported 1 of 2. “nightly load”: It is damaged."],
    [file, "Imported 1 of 2. 1 already here."],
  ]) {
    await importFile(app, content);
    await expect(status(app)).toContainText(message);
  }
  await expect(names(app)).toHaveText(["nightly load", "second of two"]);
  await button(app, "Open second of two").click();
  await expect(app.getByLabel("Which plan to compare with")).toHaveValue("1");
  await expect(app.locator(".outline")).toBeVisible();
});

test("two tabs that save one name at the same moment both keep their plan", async ({ app, context }) => {
  const other = await context.newPage();
  await other.goto(app.url());
  const tabs = [app, other];
  for (const [i, tab] of tabs.entries()) {
    await show(tab, [sick, skew][i]);
    await choose(tab, "Saved");
    await tab.keyboard.type("nightly");
  }
  // Each tab's first write waits for this moment, so that both have found the name free.
  const moment = Date.now() + 2000;
  for (const tab of tabs) {
    await tab.evaluate((until) => {
      const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (...item) {
        while (this === localStorage && Date.now() < until);
        setItem.apply(this, item);
      };
    }, moment);
  }
  await Promise.all(tabs.map((tab) => tab.keyboard.press("Enter")));
  for (const tab of tabs) await expect(names(tab)).toHaveText(["nightly", "nightly (2)"]);
  expect((await Promise.all(tabs.map((tab) => status(tab).textContent()))).join()).toContain("Saved as “nightly (2)”");
  const { plans } = JSON.parse(await downloaded(other, button(other, "Export all")));
  expect(plans[0].stored).not.toBe(plans[1].stored);

  // What one tab deletes, the other does not bring back.
  other.on("dialog", (dialog) => dialog.accept());
  for (const name of ["nightly", "nightly (2)"]) await button(other, `Delete ${name}`).click();
  await button(other, "Close").click();
  await save(other, sick + skew, "nightly");
  await expect(names(app)).toHaveText(["nightly"]);
});
