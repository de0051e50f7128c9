import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  button,
  choose,
  downloaded,
  expect,
  expectTexts,
  fixture,
  link,
  paste,
  pressPaste,
  root,
  show,
  singleFile,
  test,
  wide,
} from "./harness.ts";

const sick = fixture("lessons/large-broadcast");

const contents = (url) => JSON.parse(gunzipSync(Buffer.from(url.split("#v1.")[1], "base64url")));

test("a link carries the plan and the view, and says when it is cut off", async ({ app, context }) => {
  await show(app, sick);
  await app.locator('[data-operator="4"]').click();
  await button(app, "Outline").click();
  await button(app, "Share").first().click();
  const url = await link(app);
  const other = await context.newPage();
  await other.goto(url);
  await expect(other.locator("tr.selected")).toContainText("Hash Join");
  await expect(other.locator("textarea").first()).toHaveValue(sick);
  await other.goto(url.slice(0, -20));
  await expect(other.getByRole("alert")).toContainText("cut off");
  await other.goto(url.replace("#v1.", "#v99."));
  await expect(other.getByRole("alert")).toContainText("newer Planscope");
});

test("format 1 opens whole, as a link and as a saved plan", async ({ app }) => {
  const stored = fixture("stored/v1").trim();
  const isWhole = async () => {
    await expect(app.locator(".verdict")).toContainText("The broadcast of refunds_stale is gone");
    await expect(app.locator("tr.selected")).toHaveAttribute("data-op", "4");
    const { text, after, view } = await app.locator("plan-scope").evaluate((element) => element.stored);
    expect({ text, after, view }).toEqual(contents(`#${stored}`));
  };
  await app.goto(`${app.url()}#${stored}`);
  await isWhole();
  await show(app, sick);
  await app.evaluate((value) => localStorage.setItem("planscope:saved:old", value), stored);
  await choose(app, "Saved");
  await button(app, "Open old").click();
  await isWhole();
});

test("a link that expands past the limit is refused", async ({ app }) => {
  for (const megabytes of [33, 200]) {
    const bomb = gzipSync(JSON.stringify({ text: "x".repeat(megabytes << 20) })).toString("base64url");
    await show(app, sick);
    await app.evaluate((hash) => Object.assign(location, { hash }) && 0, `v1.${bomb}`);
    await expect(app.getByRole("alert")).toContainText("limit of 32 MB");
  }
});

test("a link that is too long for chat offers the file", async ({ app }) => {
  const text = wide(2000);
  await show(app, text);
  await button(app, "Share").click();
  await expect(app.locator("dialog.share")).toContainText("chat tools may cut it off");
  expect(String(await downloaded(app, button(app, "Download the plan as a file instead.")))).toBe(text);
});

test("one click redacts the preview, the link and every export, with one mapping for both plans", async ({ app }) => {
  await show(app, sick, fixture("lessons/before-and-after"));
  await button(app, "Share").click();
  await app.getByRole("checkbox").check();
  await expect(app.locator(".preview")).toContainText("Seq Scan on table1");
  const shared = contents(await link(app));
  expect(shared.after).toMatch(/Seq Scan on table\d/);
  const files = [JSON.stringify(shared)];
  for (const format of ["SVG", "DOT", "JSON", "Markdown", "HTML report"])
    files.push(String(await downloaded(app, button(app, format))));
  for (const file of files) {
    expect(file).toContain("table1");
    expect(file).not.toMatch(/refunds|shipments|order_id|tracking/);
  }
  await expect(app.locator("textarea").first()).toHaveValue(sick);
});

test("exports are what the screen shows or the command line writes, and the report needs no script", async ({
  app,
  browser,
}, info) => {
  for (const name of ["trino/six-way-join.analyze", "greenplum/gp6-planner-large-many-slices"]) {
    await show(app, fixture(name));
    await button(app, "Share").click();
    await link(app);
    for (const [label, format] of [
      ["DOT", "dot"],
      ["JSON", "json"],
      ["Markdown", "md"],
      ["HTML report", "html"],
    ]) {
      const native = execFileSync(join(root, "dist/planscope"), ["--format", format], { input: fixture(name) });
      expect(String(await downloaded(app, button(app, label)))).toBe(String(native));
      writeFileSync(info.outputPath(`plan.${format}`), native);
    }
    const words = (markup) => [...markup.matchAll(/<text[^>]*>([^<]+)/g)].map((match) => match[1]);
    const svg = String(await downloaded(app, button(app, "SVG")));
    const onScreen = words(await app.locator(".canvas").first().innerHTML());
    expect(onScreen.length).toBeGreaterThan(20);
    expect(words(svg)).toEqual(expect.arrayContaining(onScreen));
    const png = await downloaded(app, button(app, "PNG"));
    expect([png.toString("latin1", 1, 4), png.length > 20_000]).toEqual(["PNG", true]);
    expect(png.readUInt32BE(16)).toBeGreaterThanOrEqual(Number(svg.match(/ width="(\d+)"/)[1]));
    await app.keyboard.press("Escape");
  }
  const report = await browser.newPage({ javaScriptEnabled: false });
  await report.goto(pathToFileURL(info.outputPath("plan.html")).href);
  await expect(report.locator("[data-stage]").first()).toBeVisible();
  await expect(report.locator(".verdict")).toBeVisible();
});

test("plans full of HTML and quotes stay text in every view and in the embed code", async ({
  app,
  context,
  course,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const intruders = ".app :is(img, script, iframe), .canvas b, .source b, .printed *";
  for (const [name, text] of [
    ["trino/odd-names.analyze", "<b>x</b>"],
    ["trino/odd-literals.analyze", "<script>alert(1)</script>"],
    ["greenplum/gp6-planner-names-brackets-quotes-html", "<b>t&amp;c</b>"],
  ]) {
    await show(app, fixture(name));
    await app.getByRole("searchbox").fill(text);
    await app.keyboard.press("Enter");
    await expect(app.locator(".printed")).toContainText(text);
    for (const view of ["Outline", "Totals", "Flame", "Text", "Walk through", "Graph"]) {
      await button(app, view).click();
      await expect(button(app, view)).toHaveAttribute("aria-pressed", "true");
      await expect(app.locator(intruders)).toHaveCount(0);
    }
    await button(app, "Share").click();
    await link(app);
    await button(app, "Copy embed code").click();
    await expect(button(app, "Copied")).toBeVisible();
    const embedded = await context.newPage();
    const folder = course({
      "index.html": `<!doctype html><meta charset="utf-8">${await app.evaluate(() => navigator.clipboard.readText())}`,
    });
    await embedded.goto(pathToFileURL(join(folder, "index.html")).href);
    await button(embedded, "Explore this plan").click();
    await expect(embedded.locator(".walk")).toBeVisible();
    expect(await embedded.locator("plan-scope").evaluate((element) => element.text)).toBe(fixture(name));
    await embedded.close();
    await app.keyboard.press("Escape");
    await expect(button(app, "Copied")).toHaveCount(0);
    await app.reload();
  }
});

test("a reload keeps the paste, and nothing outlives the tab unless it is saved", async ({ app, context }) => {
  await paste(app, "half a plan");
  await app.reload();
  await expect(app.locator("textarea").first()).toHaveValue("half a plan");
  await paste(app, sick);
  await expect.poll(() => app.evaluate(() => sessionStorage.getItem("planscope:tab"))).toMatch(/^v1\./);
  await app.reload();
  await expect(app.locator("[data-operator]")).toHaveCount(8);
  expect(await app.evaluate(() => localStorage.length)).toBe(0);

  await choose(app, "Saved");
  for (const name of ["nightly", "nightly (2)"]) {
    await show(app, name === "nightly" ? wide(2) : sick);
    await app.getByLabel("A name for the open plan").fill("nightly");
    await button(app, "Save").click();
    await expect(button(app, `Open ${name}`)).toBeVisible();
  }
  const later = await context.newPage();
  await later.goto(app.url());
  await expect(later.locator("textarea").first()).toHaveValue("");
  await choose(later, "Saved");
  later.on("dialog", (dialog) => dialog.accept());
  await button(later, "Delete nightly").click();
  await button(later, "Open nightly (2)").click();
  await expect(later.locator("[data-operator]")).toHaveCount(8);
  expect(await later.evaluate(() => Object.keys(localStorage))).toEqual(["planscope:saved:nightly (2)"]);
});

for (const [name, message] of [
  ["QuotaExceededError", "storage is full"],
  ["SecurityError", "blocks storage"],
]) {
  test(`storage that fails with ${name} gets a message`, async ({ app }) => {
    await app.evaluate((name) => {
      Storage.prototype.setItem = () => {
        throw new DOMException("", name);
      };
    }, name);
    await show(app, sick);
    await expect(app.locator("[slot=notice]")).toContainText(`${message}`);
    await choose(app, "Saved");
    await app.getByLabel("A name for the open plan").fill("x");
    await button(app, "Save").click();
    await expect(app.locator("#shelf")).toContainText(message);
  });
}

test("the preview has all of a long redacted text", async ({ app }) => {
  await show(app, wide(2000), wide(1500));
  await button(app, "Share").click();
  await app.getByRole("checkbox").check();
  await expect(app.locator(".preview")).toContainText("table1");
  const { text, after } = contents(await link(app));
  expect(text.length).toBeGreaterThan(100_000);
  expect(await app.locator(".preview").textContent()).toBe(text + after);
});

for (const home of [singleFile, pathToFileURL(join(root, "dist/site/index.html")).href]) {
  test(`what ${home.split("/").at(-1)} shares from a disk has no path, and its link opens when pasted`, async ({
    app,
    context,
  }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const sender = await context.newPage();
    await sender.goto(home);
    await show(sender, sick);
    await button(sender, "Outline").click();
    await button(sender, "Share").first().click();
    const url = await link(sender);
    expect(url).toMatch(/^planscope\.html#v1\./);
    await expect(sender.getByText("pastes it into any Planscope")).toBeVisible();
    await button(sender, "Copy embed code").click();
    await expect(button(sender, "Copied")).toBeVisible();
    await app.bringToFront();
    expect(await app.evaluate(() => navigator.clipboard.readText())).toContain('<script defer src="planscope.js">');
    for (const pasted of [url, `<https://example.com/planscope/${url.replace(/.{70}/g, "$&\n")}>\n`]) {
      await show(app, wide(2));
      await pressPaste(app, pasted);
      await expectTexts(app, sick);
      await expect(app.locator(".outline")).toBeVisible();
    }
  });
}

test("a comparison's embed code selects the operator on the side that was selected", async ({
  app,
  context,
  course,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await show(app, sick, fixture("lessons/spill") + fixture("lessons/before-and-after"));
  await app.getByLabel("Which plan to compare with").selectOption("1");
  await app.locator('.figure[data-side="1"] [data-operator]', { hasText: "Redistribute Motion" }).last().click();
  await expect(app.locator(".side h2")).toContainText("Redistribute Motion");
  await button(app, "Share").click();
  await app.getByLabel("Include all the plans").check();
  await link(app);
  await button(app, "Copy embed code").click();
  await expect(button(app, "Copied")).toBeVisible();
  const folder = course({
    "planscope/embed.html": `<!doctype html>${await app.evaluate(() => navigator.clipboard.readText())}`,
  });
  const embedded = await context.newPage();
  await embedded.goto(pathToFileURL(join(folder, "planscope/embed.html")).href);
  await expect(embedded.locator('[data-side="1"] .selected:visible')).toHaveCount(1);
  await button(embedded, "Explore this plan").click();
  await expect(embedded.locator(".side h2")).toContainText("Redistribute Motion");
  await expect(embedded.getByLabel("Which plan to compare with")).toHaveValue("1");
});

test("a large PNG stays within the pixels that iOS allows a canvas", async ({ app }) => {
  await show(app, fixture("greenplum/gp6-planner-large-many-slices"));
  await app.getByLabel("How much to draw").selectOption("all");
  await button(app, "Share").click();
  await link(app);
  const png = await downloaded(app, button(app, "PNG"));
  const pixels = png.readUInt32BE(16) * png.readUInt32BE(20);
  expect(pixels).toBeLessThanOrEqual(4096 * 4096);
  expect(pixels).toBeGreaterThan(4000 * 4000); // so it is the limit that held it down
});

test("nothing that is shipped or exported needs light-dark(), and both themes still have their colours", async ({
  app,
}, info) => {
  const report = execFileSync(join(root, "dist/planscope"), ["--format", "html"], { input: sick, encoding: "utf8" });
  for (const file of ["planscope.html", "site/planscope.js", "site/index.html"]) {
    expect(readFileSync(join(root, "dist", file), "utf8").includes("light-dark(")).toBe(false);
  }
  expect(report).not.toContain("light-dark(");
  writeFileSync(info.outputPath("report.html"), report);
  await show(app, sick);
  for (const address of [undefined, pathToFileURL(info.outputPath("report.html")).href]) {
    if (address) await app.goto(address);
    for (const [colorScheme, paper, stage] of [
      ["dark", "rgb(18, 22, 28)", "rgb(26, 32, 41)"],
      ["light", "rgb(255, 255, 255)", "rgb(242, 244, 248)"],
    ]) {
      await app.emulateMedia({ colorScheme });
      await expect(app.locator("body")).toHaveCSS("background-color", paper);
      await expect(app.locator(".stage > rect").first()).toHaveCSS("fill", stage);
    }
  }
});

test("sharing one plan of several leaves the others out, unless they are asked for", async ({ app, context }) => {
  const all = fixture("lessons/spill") + sick + fixture("lessons/no-pruning");
  await pressPaste(app, all);
  await app.getByLabel("Which plan of the paste").selectOption("1");
  await app.locator('[data-operator="4"]', { hasText: "Hash Join" }).click();
  await button(app, "Share").click();
  const url = await link(app);
  expect(contents(url).text.trim()).toBe(
    sick
      .trim()
      .replace(/\(\d+ rows\)$/, "")
      .trim(),
  );
  expect(String(await downloaded(app, button(app, "Plan text")))).toBe(contents(url).text);
  await expect(app.locator("dialog.share")).toContainText("leave out 2 other plans");

  await app.getByLabel("Include all the plans").check();
  await expect(app.locator("dialog.share")).toContainText("also hold 2 other plans");
  expect(contents(await link(app))).toMatchObject({ text: all, view: { plan: 1 } });
  await app.keyboard.press("Escape");
  await button(app, "Share").click();
  expect(await link(app)).toBe(url);

  const reader = await context.newPage();
  await reader.goto(url);
  await expect(reader.locator(".side h2")).toContainText("Hash Join");
  await expect(reader.getByLabel("Which plan of the paste")).toHaveCount(0);
});

test("a link opens among other words, pasted or in the address bar", async ({ app }) => {
  const packed = gzipSync(JSON.stringify({ text: sick })).toString("base64url");
  const url = `${app.url()}#v1.${packed}`;
  const wrapped = (width, lead = "") => url.replace(new RegExp(`.{${width}}`, "g"), `$&\n${lead}`);
  for (const message of [
    `${url}.`,
    `Have a look at ${url}`,
    `Is "the plan" in #ops (${url}) any better?`,
    `[the plan](${url})`,
    `see ${url} and tell me\nThanks`,
    `> Look:\n> ${wrapped(70, "> ")}\n> Thanks`,
    `${wrapped(url.length - 5)} is slow`,
  ]) {
    await show(app, wide(2));
    await pressPaste(app, message);
    await expectTexts(app, sick);
  }
  await show(app, wide(2));
  await app.goto(`${url}.`);
  await expectTexts(app, sick);
  await show(app, wide(2));
  await app.goto("about:blank");
  await app.goto(`${url}),`);
  await expectTexts(app, sick);

  const commented = `-- was ${url}\n${wide(3)}`;
  await pressPaste(app, commented);
  await expectTexts(app, commented);
});

test("a link to a finding opens that finding", async ({ app, context }) => {
  await show(app, sick);
  const second = app.locator(".side .finding").nth(1);
  await second.locator("summary").click();
  await button(app, "Share").click();
  const reader = await context.newPage();
  await reader.goto(await link(app));
  await expect(reader.locator(".side .finding[open]")).toHaveAttribute("data-id", await second.getAttribute("data-id"));
});

test("without a clipboard, the embed code is shown, and what was to be copied is selected", async ({ app }) => {
  await app.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }) && 0);
  await show(app, sick);
  await app.keyboard.press("c");
  const selected = () => app.evaluate(() => String(getSelection()));
  await expect.poll(selected).toContain("ANALYZE");
  await button(app, "Share").click();
  const url = await link(app);
  await button(app, "Copy link").click();
  await expect.poll(selected).toBe(url);
  await button(app, "Copy embed code").click();
  const code = app.getByRole("textbox", { name: "Embed code" });
  await expect(code).toBeInViewport();
  await expect(code).toHaveValue(/<plan-scope[\s\S]*refunds_stale/);
  await expect.poll(selected).toContain("<plan-scope");
  await app.getByLabel("Redact names").check();
  await expect(code).toHaveCount(0);
});
