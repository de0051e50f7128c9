// A figure or a workbench fits wherever an author puts it.

import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { column, element, embedCode, scaleOf, screens, script } from "./figure-pages.ts";
import { button, escapeHTML, expect, fixture, root, test, wide } from "./harness.ts";

const sick = fixture("lessons/large-broadcast");
const example = (name) => readFileSync(join(root, "examples", name), "utf8");

/** Each takes its width from its content. The last is Material's figure. */
const shrinking = [
  (inside) => `<table><tr><td>A<td>${inside}</table>`,
  (inside) => `<div style="display:flex"><div>${inside}</div></div>`,
  (inside) => `<div style="display:flow-root"><div style="float:left">${inside}</div></div>`,
  (inside) => `<figure style="width:fit-content;max-width:100%;margin:1em auto">${inside}</figure>`,
];

/** The example's deck, with more slides at its end. */
function deck(course, ...slides) {
  const more = slides.map((slide) => `<section>${slide}</section>`).join("");
  const folder = course({
    "index.html": example("reveal/index.html").replace(/<\/div>\s*<\/div>/, () => `${more}</div></div>`),
  });
  cpSync(join(root, "node_modules/reveal.js/dist"), join(folder, "node_modules/reveal.js/dist"), { recursive: true });
  return folder;
}

/** Whether every card of a workbench is within its frame. */
function isUncropped(scope) {
  return scope
    .locator(".frame")
    .first()
    .evaluate((frame) => {
      const room = frame.getBoundingClientRect();
      const cards = [...frame.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
      const fits = (card) =>
        card.left >= room.left && card.right <= room.right && card.top >= room.top && card.bottom <= room.bottom;
      return cards.length > 0 && cards.every(fits);
    });
}

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(screen, () => {
    test.use({ viewport });

    test("in a table cell, a flex child, a float and a figure element", async ({ page, course, host }) => {
      const kinds = [element(sick), embedCode(sick), element(sick, 'height="500"')];
      const files = kinds.map((kind, i) => [`${i}.html`, column(script + shrinking.map((put) => put(kind)).join(""))]);
      const { url } = await host(course(Object.fromEntries(files)));
      for (const [name] of files) {
        await page.goto(url + name);
        for (const scope of await page.locator("plan-scope").all()) {
          await expect(scope.locator(".card:visible").first()).toBeVisible();
          const { width, height } = await scope.boundingBox();
          expect(width, name).toBeGreaterThan(screen === "phone" ? 300 : 640);
          expect(height, name).toBeLessThan(1100);
        }
        expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(viewport.width);
      }
    });

    test("in those places without JavaScript", async ({ browser, course, host }) => {
      const page = await browser.newPage({ javaScriptEnabled: false, viewport });
      const code = embedCode(sick);
      await page.goto((await host(course({ "index.html": column(shrinking.map((put) => put(code)).join("")) }))).url);
      for (const scope of await page.locator("plan-scope").all()) expect(await scaleOf(scope)).toBeGreaterThan(0.85);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    });

    test("a workbench that was drawn in a hidden tab is whole once it is shown", async ({ page, course, host }) => {
      const tab = `<div id="tab" hidden>${element(sick, 'height="650"')}</div>`;
      await page.goto((await host(course({ "index.html": column(script + tab) }))).url);
      await expect(page.locator(".card").first()).toBeAttached();
      await page.locator("#tab").evaluate((tab) => tab.removeAttribute("hidden"));
      await expect.poll(() => isUncropped(page)).toBe(true);
    });

    test("every kind of element fits its slide unaided", async ({ page, course, host }) => {
      const titled = (body) => `<h2>A title</h2>${body}`;
      const comparison = element(sick, "", `<pre data-after>${escapeHTML(fixture("lessons/no-pruning"))}</pre>`);
      const folder = deck(course, ...[element(sick, 'view="graph"'), embedCode(sick), comparison].map(titled));
      await page.goto((await host(folder)).url);
      await page.locator(".reveal.ready").waitFor();
      await expect(page.locator("plan-scope").last().locator(".card").first()).toBeAttached();
      for (const at of [1, 2, 3, 4, 5]) {
        const scope = page.locator("plan-scope").nth(at - 1);
        // On a phone, the deck is one page that scrolls.
        if (screen === "phone") await scope.evaluate((e) => e.closest(".scroll-page").scrollIntoView());
        else await page.evaluate((at) => Reveal.slide(at), at);
        await expect(scope).toBeInViewport({ ratio: 0.99 });
        if (at === 3) await expect.poll(() => isUncropped(scope)).toBe(true);
        else if (at > 1) await expect(button(scope, "Explore this plan")).toBeInViewport({ ratio: 0.99 });
      }
    });

    test("the example's slides print, each on one page", async ({ page, course, host }) => {
      await page.goto(`${(await host(deck(course))).url}?print-pdf`);
      await page.emulateMedia({ media: "print" });
      await expect(page.locator(".pdf-page")).toHaveCount(3);
      for (const sheet of (await page.locator(".pdf-page").all()).slice(1)) {
        await expect(sheet.locator(".card", { hasText: "shipments" }).first()).toBeVisible();
        const [outer, inner] = [await sheet.boundingBox(), await sheet.locator("plan-scope").boundingBox()];
        expect(outer.height).toBeLessThan(outer.width);
        expect(inner.y + inner.height).toBeLessThanOrEqual(outer.y + outer.height);
      }
    });

    test("a low workbench still shows its graph", async ({ page, course, host }) => {
      await page.goto((await host(course({ "index.html": column(script + element(sick, 'height="350"')) }))).url);
      await expect(page.locator(".card").first()).toBeInViewport();
      expect((await page.locator(".frame").first().boundingBox()).height).toBeGreaterThan(150);
    });

    for (const lost of ["workbench-*.js", "{*.wasm,modules-*.js}"]) {
      test(`Explore works again after ${lost} failed to download`, async ({ page, course, host }) => {
        await page.route(`**/${lost}`, (route) => route.abort());
        await page.goto((await host(course({ "index.html": column(embedCode(sick)) }))).url);
        await button(page, "Explore this plan").click();
        await expect(page.getByRole("alert")).toBeVisible();
        await page.unrouteAll();
        await page.keyboard.press("Escape");
        await button(page, "Explore this plan").click();
        await expect(page.locator("dialog .verdict")).toContainText("Refresh the statistics");
      });
    }

    test("a summary's + opens it in a pre-rendered figure", async ({ page, course, host }) => {
      await page.goto((await host(course({ "index.html": column(embedCode(wide(40))) }))).url);
      await page.locator(".card.folded:visible").first().click();
      await expect(page.locator("[data-operator]", { hasText: "t39" })).toBeVisible();
    });

    test("MkDocs searches no CSS, and a link's target stays in place", async ({ page, host }, info) => {
      const folder = info.outputPath("mkdocs");
      cpSync(join(root, "examples/mkdocs"), folder, { recursive: true });
      cpSync(join(root, "dist/site"), join(folder, "docs/planscope"), { recursive: true });
      writeFileSync(join(folder, "docs/ahead.md"), `# Ahead\n\n${embedCode(sick)}`);
      appendFileSync(join(folder, "docs/pruning.md"), "\nMore text.\n".repeat(30));
      execFileSync("mkdocs", ["build", "--quiet"], { cwd: folder });
      const index = readFileSync(join(folder, "site/search/search_index.json"), "utf8");
      expect(index).toContain("refunds_stale");
      expect(index).not.toContain("light-dark");

      await page.goto(`${(await host(join(folder, "site"))).url}pruning/#the-fix`);
      await expect(page.locator("plan-scope figure")).toHaveCount(2);
      await expect.poll(async () => (await page.locator("#the-fix").boundingBox()).y).toBeLessThan(150);
      await expect(page.locator("#the-fix")).toBeInViewport();
    });
  });
}
