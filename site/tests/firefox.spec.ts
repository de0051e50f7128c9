import { join } from "node:path";
import { firefoxPath } from "./browsers.mjs";
import { expect, fixture, root, singleFile, test, wide } from "./harness.ts";

test("the main flow works in Firefox, hosted and from a file", async ({ host }) => {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: firefoxPath,
    extraPrefsFirefox: { "security.fileuri.strict_origin_policy": true },
  });
  try {
    for (const home of [(await host(join(root, "dist/site"))).url, singleFile]) {
      const page = await browser.newPage();
      await page.setViewport({ width: 1400, height: 900 });
      await page.goto(home);
      const text = (selector) =>
        page.evaluate(
          (s) => document.querySelector("plan-scope").shadowRoot.querySelector(s)?.textContent ?? "",
          selector,
        );
      await page.evaluate((plan) => {
        const area = document.querySelector("plan-scope").shadowRoot.querySelector("textarea");
        area.value = plan;
        area.dispatchEvent(new Event("input"));
      }, fixture("lessons/large-broadcast"));
      await expect
        .poll(() => text('.side [data-finding="large-broadcast"]'), { timeout: 60_000 })
        .toContain("copied to every segment");
      await (await page.$('>>> [data-operator="7"]')).click();
      await expect.poll(() => text(".side h2")).toBe("Broadcast Motion");
      const chord = async (key) => {
        await page.keyboard.down("Control");
        await page.keyboard.press(key);
        await page.keyboard.up("Control");
      };
      const openText = () => page.evaluate(() => document.querySelector("plan-scope").text);
      await (await page.$(">>> textarea")).click();
      await chord("End");
      await page.keyboard.type("oops");
      await expect.poll(openText).toBe(`${fixture("lessons/large-broadcast")}oops`);
      await page.keyboard.down("Shift");
      await page.keyboard.press("Home");
      await page.keyboard.up("Shift");
      await chord("c");
      await (await page.$("h1")).click();
      await chord("v");
      await expect.poll(openText).toBe("oops");
      await chord("z");
      await chord("z");
      await expect.poll(openText).toBe(fixture("lessons/large-broadcast"));
      await expect.poll(() => text(".side h2")).toBe("Broadcast Motion");
      await (await page.$('>>> [data-do="share"]')).click();
      const link = () =>
        page.evaluate(() => document.querySelector("plan-scope").shadowRoot.querySelector("[name=link]").value);
      await expect.poll(link).toContain("#v1.");
      await page.evaluate(async (plan) => {
        const scope = document.querySelector("plan-scope");
        scope.setAttribute("expand", "all");
        await scope.show(plan);
        await scope.act("select", "700");
      }, wide(2000));
      await expect.poll(() => text('.seen [data-operator="700"]')).toContain("t698");
    }
  } finally {
    await browser.close();
  }
});
