import { join } from "node:path";
import { button, expect, fixture, paste, root, show, test, wide } from "./harness.ts";

const skew = fixture("lessons/skew");

test("input past the limit is refused by name, and kept", async ({ app }) => {
  const length = await app.locator("plan-scope").evaluate(async (element) => {
    await element.show("x".repeat(33 << 20));
    return element.text.length;
  });
  expect(length).toBe(33 << 20);
  await expect(app.getByRole("alert")).toContainText("limit of 32 MB");
  await show(app, skew);
});

test("a large text is held beside the box until the user asks to edit it", async ({ app }) => {
  await paste(app, wide(2000));
  await expect(app.locator(".legend")).toContainText("2,001 operators");
  await expect(app.locator("textarea").first()).toHaveValue("");
  await button(app, "Edit").first().click();
  await expect(app.locator("textarea").first()).toHaveValue(wide(2000));
});

test("a new paste cancels the old, whose result never shows", async ({ app }) => {
  await show(app, skew);
  const results = await app.locator("plan-scope").evaluate(
    async (element, [slow, quick]) => {
      element.setAttribute("expand", "all");
      const first = element.show(slow);
      await new Promise((done) => setTimeout(done, 50));
      return Promise.all([first, element.show(quick)]);
    },
    [wide(30_000), wide(3)],
  );
  expect(results).toEqual([false, true]);
  await button(app, "Outline").click();
  await expect(app.getByRole("row")).toHaveCount(5);
  await expect(app.locator("[data-operator]")).toHaveCount(4);
});

test("a long unfolding shows progress and can be cancelled", async ({ app }) => {
  await show(app, wide(20_000));
  const folded = await app.locator(".card").count();
  await app.getByLabel("How much to draw").selectOption("all");
  await expect(app.getByRole("progressbar")).toBeVisible();
  await button(app, "Cancel").click();
  await expect(app.getByRole("progressbar")).toBeHidden();
  await expect(app.locator(".card")).toHaveCount(folded);
  await expect(app.getByLabel("How much to draw")).toHaveValue("");
  await app.locator('[data-operator="1"]').click();
  await expect(app.locator(".side h2")).toHaveText("Append");
});

// Runs in the Worker. The next paste traps, in Go or while Graphviz's result is read.
function sabotage(module) {
  const [real, decode] = [planscope, TextDecoder.prototype.decode];
  const trap = new WebAssembly.RuntimeError("unreachable");
  globalThis.planscope = (request, ...texts) => {
    if (texts.length === 0) return real(request);
    if (module === "Go") throw trap;
    globalThis.planscope = real;
    TextDecoder.prototype.decode = function (bytes) {
      const text = decode.call(this, bytes);
      if (!text.startsWith("graph ")) return text;
      TextDecoder.prototype.decode = decode;
      throw trap;
    };
    return real(request, ...texts);
  };
}

for (const module of ["Go", "Graphviz"]) {
  test(`a trap in ${module} shows a message, keeps the text, and the next paste works`, async ({ app }) => {
    await show(app, wide(3));
    await app.workers()[0].evaluate(sabotage, module);
    await paste(app, skew);
    await expect(app.getByRole("alert")).toContainText("unreachable");
    await expect(app.locator("textarea").first()).toHaveValue(skew);
    await paste(app, fixture("lessons/spill"));
    await expect(app.locator("[data-operator]")).toHaveCount(7);
  });
}

test("WebAssembly that fails to load says so, and is tried again", async ({ page, host }) => {
  let down = true;
  const { url } = await host(join(root, "dist/site"), (path) =>
    down && /\.wasm$|modules-/.test(path) ? { status: 503 } : undefined,
  );
  await page.goto(url);
  await paste(page, skew);
  await expect(page.getByRole("alert")).toContainText("WebAssembly could not be loaded");
  down = false;
  await show(page, skew);
});

test("a host that does not know the type of WebAssembly still works", async ({ page, host }) => {
  const headers = { "content-type": "application/octet-stream" };
  await page.goto(
    (await host(join(root, "dist/site"), (path) => (path.endsWith(".wasm") ? { headers } : undefined))).url,
  );
  await show(page, skew);
});
