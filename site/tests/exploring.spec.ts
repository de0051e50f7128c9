import { button, chooseEngine, expect, fixture, link, pressPaste, show, test, wide } from "./harness.ts";

const sixWay = fixture("trino/six-way-join.analyze");
const broadcast = fixture("lessons/large-broadcast");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function pasteAndWait(page, text) {
  await pressPaste(page, text);
  await expect(page.locator(".frame").first()).toBeFocused();
}

/** Selects the first match, and leaves the search box. */
async function pick(page, words, title) {
  await press(page, "/");
  await page.keyboard.type(words);
  await press(page, "Enter");
  await expect(page.locator(".side h2")).toContainText(title);
  await press(page, "Escape");
}

async function turnTo(page, key, name) {
  await press(page, key);
  await expect(button(page, name)).toHaveAttribute("aria-pressed", "true");
}

test.describe("the selection", () => {
  test("stays on the inspected operator when one of its findings is opened", async ({ app }) => {
    await pasteAndWait(app, broadcast);
    await pick(app, "Hash Join", "Hash Join");
    await app.locator(".side .finding summary").first().press("Enter");
    await turnTo(app, "2", "Outline");
    await expect(app.locator(".pane .selected")).toHaveText([/Hash Join/]);
    await turnTo(app, "5", "Text");
    await expect(app.locator(".pane .selected").first()).toContainText("Hash Join");
  });

  test("shows in the totals and the flame graph, however small it is", async ({ app }) => {
    await pasteAndWait(app, wide(900));
    await pick(app, "t3", "on t3");
    await turnTo(app, "3", "Totals");
    await expect(app.locator(".pane .selected th")).toHaveText([/./, "t3", "scan"]);
    await turnTo(app, "4", "Flame");
    await expect(app.locator(".pane .selected")).toBeInViewport();
    await expect(app.locator(".pane .selected title")).toContainText("on t3,");
  });

  test("of a stage shows in every view", async ({ app }) => {
    await pasteAndWait(app, sixWay);
    await pick(app, "region", "on region");
    await button(app.locator(".side"), "Fragment 7").press("Enter");
    await expect(app.locator(".side h2")).toHaveText("Fragment 7");
    for (const [key, name, text] of [
      ["2", "Outline", "region"],
      ["3", "Totals", "Fragment 7"],
      ["4", "Flame", "region"],
      ["5", "Text", "Fragment 7"],
    ]) {
      await turnTo(app, key, name);
      await expect(app.locator(".pane .selected").first()).toContainText(text);
      await expect(app.locator(".pane .selected").first()).toBeInViewport();
    }
  });

  test("is marked in the SQL, and so is a finding", async ({ app }) => {
    await pasteAndWait(app, fixture("lessons/no-pruning"));
    await expect(app.locator(".statement pre")).toBeInViewport();
    await press(app, "n");
    await expect(app.locator(".statement mark")).toHaveText(["sales", "to_char(sale_date, 'YYYY-MM') = '2024-03'"]);
    await pasteAndWait(app, fixture("lessons/skew"));
    await pick(app, "InnerJoin", "InnerJoin");
    await expect(app.locator(".statement mark")).toHaveText(["JOIN customer", "user_id = c_custkey"]);
    await pasteAndWait(app, sixWay);
    await expect(app.locator(".statement")).toBeHidden();
  });
});

test.describe("search", () => {
  test("goes through the matches with arrows and Enter, scans first, and keeps its marks", async ({ app }) => {
    await pasteAndWait(app, broadcast.replace("s.order_id = r.order_id)", "s.order_id = r.shipments_id)"));
    await press(app, "/");
    await app.keyboard.type("shipments");
    await expect(app.locator(".results button")).toHaveText([/Seq Scan on shipments/, /Hash Join/]);
    await press(app, "ArrowDown", "Enter");
    await expect(app.locator(".side h2")).toContainText("Hash Join");
    await press(app, "Enter");
    await expect(app.locator(".side h2")).toContainText("on shipments");
    await press(app, "Shift+Enter");
    await expect(app.locator(".side h2")).toContainText("Hash Join");
    await expect(app.locator(".canvas .match")).toHaveCount(2);
    await press(app, "ArrowUp");
    await app.locator(".results button").first().click();
    await expect(app.locator(".side h2")).toContainText("on shipments");
    await expect(app.locator(".canvas .match")).toHaveCount(2);
    await pasteAndWait(app, fixture("lessons/spill"));
    await expect(app.getByRole("searchbox")).toHaveValue("");
    await expect(app.locator(".canvas .match")).toHaveCount(0);
  });

  test("lists every match", async ({ app }) => {
    await pasteAndWait(app, wide(450));
    await press(app, "/");
    await app.keyboard.type("scan");
    await expect(app.locator(".results")).toContainText("450 operators");
    await button(app, "250 more…").click();
    await button(app, "50 more…").click();
    await expect(app.locator(".results button")).toHaveCount(450);
    await press(app, "ArrowDown", "Enter");
    await expect(app.locator(".side h2")).toHaveText("Seq Scan on t401");
  });
});

test("a plan that came as one line is shown as the lines that were read", async ({ app }) => {
  const lines = broadcast.slice(broadcast.indexOf(" Aggregate")).split("\n");
  const json = fixture("greenplum/gp6-orca-healthy-star-json");
  for (const text of [
    `[${lines.map((line) => `(${JSON.stringify(line)},)`).join(", ")}]`,
    JSON.stringify(lines.map((line) => ({ "QUERY PLAN": line }))),
    json.replace(/\s*\+?\n\s*/g, " ").match(/\[.*\]/)[0],
  ]) {
    await pasteAndWait(app, text);
    await pick(app, "Hash Join", "Hash Join");
    await button(app.locator(".side"), "in the text").first().press("Enter");
    await expect(app.locator(".line.selected")).toContainText([/^\d+ +-> Hash Join/, /Hash Cond/]);
    await expect(app.locator(".line.selected").first()).toBeInViewport();
    await turnTo(app, "1", "Graph");
  }
  await pasteAndWait(app, JSON.stringify(lines));
  await button(app, "See the text").first().press("Enter");
  await expect(app.locator(".line.selected")).toContainText("Seq Scan on refunds_stale");
});

test("Later lands at the top of the next page", async ({ app }) => {
  await pasteAndWait(app, wide(900));
  await turnTo(app, "2", "Outline");
  await button(app, "Later").last().press("Enter");
  await expect(app.getByRole("rowheader").first()).toContainText("on t199");
  await expect(app.getByRole("rowheader").first()).toBeInViewport();
});

test("shortcuts work straight after a paste, a sample or a link, and the fix is one key away", async ({
  app,
  context,
}) => {
  const clipboard = () => app.evaluate(() => navigator.clipboard.readText());
  await button(app, "Trino sample").click();
  await expect(app.locator(".verdict")).toBeVisible();
  await turnTo(app, "2", "Outline");
  await turnTo(app, "1", "Graph");
  await app.locator("textarea").first().click();
  await pasteAndWait(app, broadcast);
  await press(app, "c");
  await expect.poll(clipboard).toBe("ANALYZE refunds_stale;");
  await app.locator("textarea").first().click();
  await app.keyboard.insertText(fixture("lessons/skew"));
  await expect(app.locator(".frame").first()).toBeFocused();
  await press(app, "Tab", "Enter", "Enter");
  await expect.poll(clipboard).toContain("GROUP BY events.user_id");
  await button(app, "Share").click();
  const other = await context.newPage();
  await other.goto(await link(app));
  await expect(other.locator(".verdict")).toBeVisible();
  await turnTo(other, "5", "Text");
});

test("the first screen's example says that it is one, and gives way to an error", async ({ app }) => {
  await expect(app.locator("figcaption")).toContainText("An example.");
  await expect(app.locator(".welcome[slot]")).toContainText("before Greenplum 6");
  await pressPaste(app, "SELECT 1");
  await expect(app.getByRole("alert")).toBeVisible();
  await expect(app.locator("figcaption")).toBeHidden();
});

test("in a small window, the buttons make room for a text that is not drawn", async ({ app }) => {
  await app.setViewportSize({ width: 800, height: 600 });
  await show(app, broadcast);
  await chooseEngine(app, "trino");
  await expect(app.getByRole("alert")).toBeVisible();
  expect((await app.getByLabel("The plan", { exact: true }).boundingBox()).width).toBeGreaterThan(600);
});

test("the theme outlasts a reload", async ({ app }) => {
  await button(app, "Theme").press("Enter");
  await app.reload();
  await expect(app.locator("plan-scope")).toHaveAttribute("theme", "dark");
  await button(app, "Theme").press("Enter");
  await app.reload();
  await expect(app.locator("plan-scope")).not.toHaveAttribute("theme");
});

test("the help says how to get a plan, and its glossary can be searched", async ({ app }) => {
  await pasteAndWait(app, broadcast);
  await press(app, "?");
  await button(app, "Getting a plan").press("Enter");
  await expect(app.locator("dialog.reading")).toContainText("Greenplum before 6");
  await button(app, "Glossary").press("Enter");
  await app.getByLabel("Search the glossary").focus();
  await app.keyboard.type("ds_dist_both");
  await expect(app.locator(".glossary dt:visible")).toHaveText([/DS_DIST_BOTH/i]);
  await app.keyboard.type("x");
  await expect(app.getByText("No entry has these words.")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("the fix is on the first screen, and a line link brings its line into sight", async ({ app }) => {
    await show(app, broadcast);
    await expect(app.locator(".summary .code")).toHaveText(/ANALYZE refunds_stale;/);
    await expect(button(app.locator(".summary"), "Copy")).toBeInViewport();
    await app.locator(".app").evaluate((element) => element.scrollTo(0, 900));
    await button(app, "line 13").first().tap();
    await expect(app.locator(".line.target")).toBeInViewport();
  });

  test("on its side, the graph has room", async ({ app }) => {
    await app.setViewportSize({ width: 844, height: 390 });
    await show(app, broadcast);
    const frame = app.locator(".frame").first();
    await expect(frame).toBeInViewport({ ratio: 0.5 });
    expect((await frame.boundingBox()).height).toBeGreaterThanOrEqual(300);
  });
});

test("the flame graph paints the selection, in both themes", async ({ app }) => {
  await pasteAndWait(app, broadcast);
  await turnTo(app, "4", "Flame");
  const frame = (id) => app.locator(`.flame [data-op="${id}"] > rect`);
  await frame(4).click({ position: { x: 3, y: 3 } });
  for (const [colorScheme, accent] of [
    ["light", "rgb(29, 91, 191)"],
    ["dark", "rgb(138, 182, 255)"],
  ]) {
    await app.emulateMedia({ colorScheme });
    await expect(frame(4)).toHaveCSS("stroke", accent);
    await expect(frame(4)).toHaveCSS("stroke-width", "6px");
    await expect(frame(3)).not.toHaveCSS("stroke", accent);
  }
});

test("search finds a detail by its label, and a stage by its name", async ({ app }) => {
  await pasteAndWait(app, broadcast);
  await pick(app, "Hash Cond", "Hash Join");
  await pasteAndWait(app, sixWay);
  await pick(app, "Fragment 7", "Fragment 7");
  await expect(app.locator(".canvas .selected")).toBeInViewport();
});

test("the text scrolls sideways to the selection and back, but not under a click", async ({ app }) => {
  const lines = Array.from({ length: 50 }, (_, i) => {
    const lead = i === 0 ? "" : `${" ".repeat(6 * i - 4)}->  `;
    return `${lead}Subquery Scan on step${i}x  (cost=0.00..${100 - i}.00 rows=5 width=4)`;
  });
  await pasteAndWait(app, lines.join("\n"));
  await turnTo(app, "5", "Text");
  const pane = app.locator(".pane");
  const isReadable = (name) =>
    pane.evaluate((box, words) => {
      const texts = document.createTreeWalker(box.querySelector(".selected"), NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.data.includes(words));
      const range = new Range();
      range.setStart(texts.currentNode, texts.currentNode.data.indexOf("Subquery"));
      range.setEnd(texts.currentNode, texts.currentNode.data.indexOf(words) + words.length);
      const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
      return inner.left >= outer.left && inner.right <= outer.right;
    }, name);
  for (const name of ["step45x", "step2x", "step30x"]) {
    await press(app, "/");
    await app.keyboard.type(`${name}\n`);
    await expect(pane.locator(".selected")).toContainText(name);
    expect(await isReadable(name)).toBe(true);
    await expect(pane.locator(".selected i")).toBeInViewport();
    await press(app, "Escape");
  }
  const scrolled = await pane.evaluate((box) => box.scrollLeft);
  await pane.locator(".line", { hasText: "step20x" }).dispatchEvent("click");
  await expect(pane.locator(".selected")).toContainText("step20x");
  expect(await pane.evaluate((box) => box.scrollLeft)).toBe(scrolled);
});

test("c says so when there is nothing to copy", async ({ app }) => {
  const said = app.locator(".alerts [role=status]");
  await pasteAndWait(app, wide(2));
  await press(app, "c");
  await expect(said).toContainText("nothing to copy: no finding is shown");
  await pasteAndWait(app, fixture("advice/scan-wait"));
  await expect(said).toHaveCount(0);
  await expect(app.locator(".side .finding").first().locator(".code")).toHaveCount(0);
  await press(app, "c");
  await expect(said).toContainText("nothing to copy: this finding has no SQL");
});
