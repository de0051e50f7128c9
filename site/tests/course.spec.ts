// The course on Planscope's own page, and the progress that the page keeps.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { screens } from "./figure-pages.ts";
import { button, expect, fixture, root, show, test } from "./harness.ts";

const KEY = "planscope:course";
const kept = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);
const keep = (page, value) => page.evaluate(([key, json]) => localStorage.setItem(key, json), [KEY, value]);
const courseOf = (page, engine) => page.getByRole("group", { name: engine });

async function openLesson(page, engine, title) {
  await button(page, "Lessons").click();
  await button(courseOf(page, engine), title).click();
  await expect(page.locator(".course h2")).toHaveText(title);
  await expect(page.locator(".course h2")).toBeInViewport();
}

async function choose(page, choice, reply) {
  await button(page, choice).click();
  await expect(page.locator(".reply")).toContainText(reply);
  await expect(page.locator(".reply")).toBeInViewport();
}

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(`on a ${screen}`, () => {
    test.use({ viewport });

    test("a newcomer clicks, predicts and goes on, and the progress outlasts a reload", async ({ app }) => {
      await button(app, "Take a short course").click();
      await button(courseOf(app, "Greenplum"), "What a worker is").click();
      await expect(app.locator(".course [data-worker]")).toHaveCount(4);
      await app.locator("[data-operator]", { hasText: "Hash Join" }).dispatchEvent("click");
      await expect(app.locator(".reply")).toContainText("Not Hash Join");
      expect(await kept(app)).toBeNull();
      await app.locator("[data-operator]", { hasText: "Gather Motion" }).dispatchEvent("click");
      await expect(app.locator(".reply")).toContainText("Right:");
      await expect(app.locator(".reply")).toBeInViewport();
      await button(app, "Next lesson").click();
      await expect(app.locator(".course h2")).toHaveText("Where a row is stored");
      await expect(app.locator(".course h2")).toBeInViewport();
      await choose(app, "One", "No. Only the distribution key");
      await choose(app, "All three", "Right.");
      expect(await kept(app)).toBe('{"version":1,"passed":["greenplum-workers","greenplum-keys"]}');
      await expect.poll(() => app.evaluate(() => sessionStorage.length)).toBeGreaterThan(0);
      await app.reload();
      await expect(app.locator(".course")).toContainText("Greenplum · Lesson 2 of 8");
      await button(app, "All lessons").click();
      await expect(courseOf(app, "Greenplum")).toContainText("2 of 8 done");
      await expect(courseOf(app, "Greenplum").locator("[aria-current]")).toHaveText("The three Motions");
    });

    test("the plan after a fix, and the findings, come only with the right answer", async ({ app }) => {
      await openLesson(app, "Trino", "Fixing a slow query");
      await choose(app, "Add workers", "No.");
      await expect(app.locator(".figure:visible")).toHaveCount(1);
      await expect(app.locator(".verdict, [data-finding]")).toHaveCount(0);
      await choose(app, "Broadcast customer", "Right.");
      await expect(app.locator(".figure:visible")).toHaveCount(2);
      await expect(app.locator(".verdict")).toContainText("from 4.8 s to 3.5 s");
      await expect(app.locator(".onward")).toContainText("That was the last lesson.");
      expect(await app.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    });

    test("the lessons' cards and walks say only what is so", async ({ app }) => {
      await show(app, fixture("lessons/partition-pruning"));
      await app.getByLabel("How much to draw").selectOption("all");
      const selector = app.locator("[data-operator]", { hasText: "Partition Selector" });
      await expect(selector).toContainText("picks the partitions");
      await show(app, fixture("lessons/group-by"));
      await app.getByLabel("How much to draw").selectOption("all");
      await expect(app.locator("[data-operator]")).toHaveCount(5);
      await expect(app.locator(".canvas").first()).not.toContainText("avg(avg(");
      await show(app, fixture("lessons/motions"));
      await button(app, "Walk through").click();
      await expect(app.locator(".walk")).toContainText("reads what it stores of regions");
    });

    test("the playground opens from its lesson", async ({ app }) => {
      await openLesson(app, "Redshift", "Choosing the keys");
      await expect(app.locator(".course")).toContainText("illustrative");
      await button(app.locator(".course"), "Open the playground").click();
      await button(app.getByRole("group", { name: "orders" }), "by customer_id").click();
      await button(app, "customer 1 has 10 orders").click();
      await expect(app.locator(".cl-totals")).toContainText("(0 to join, 15 to group). Busiest worker: 11 of 15");
      await app.keyboard.press("Escape");
      await choose(app, "Orders by order_id, customers replicated", "Right.");
    });
  });
}

test("stored progress is read, added to and forgotten", async ({ app }) => {
  await keep(app, readFileSync(join(root, "testdata/stored/course-v1.json"), "utf8"));
  await openLesson(app, "Trino", "What a worker is");
  await choose(app, "1 million", "Right.");
  await button(app, "All lessons").click();
  await expect(app.locator(".courses small")).toHaveText(["2 of 8 done", "2 of 8 done", "0 of 6 done"]);
  await button(app, "Forget my progress").click();
  await expect(app.locator(".courses small")).toHaveText(["0 of 8 done", "0 of 8 done", "0 of 6 done"]);
  expect(await kept(app)).toBeNull();
});

test("a newer release's progress is left alone, and damaged progress starts anew", async ({ app }) => {
  const newer = '{"version":2,"lessons":{}}';
  await keep(app, newer);
  await openLesson(app, "Trino", "What a worker is");
  await choose(app, "1 million", "Right.");
  expect(await kept(app)).toBe(newer);
  await keep(app, '{"version":1,"pas');
  await choose(app, "2 million", "No.");
  await choose(app, "1 million", "Right.");
  expect(await kept(app)).toBe('{"version":1,"passed":["trino-workers"]}');
});
