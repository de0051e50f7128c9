// Very large plans, a slow line, and many pastes.

import { clear, generated, median, ms, newPage, onSlowLine, path, row, site, table, visit } from "./measure.mjs";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {Page} page @param {string} text @param {string} [after] */
async function open(page, text, after) {
  await clear(page);
  await page.evaluate((texts) => Object.assign(window, { texts }) && 0, [text, after]);
  return page.evaluate(async () => {
    // A timer that should fire at once is late by as long as the main thread was busy.
    let [longest, last] = [0, performance.now()];
    const watch = setInterval(() => {
      [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
    });
    const time = await timed(() => scope().show(...texts));
    await new Promise((done) => setTimeout(done, 500));
    clearInterval(watch);
    return { time, longest };
  });
}

/** Frames a second, while the wheel pans or zooms for two seconds. @param {Page} page @param {boolean} zooming */
function frameRate(page, zooming) {
  return page.evaluate(async (ctrlKey) => {
    const frame = scope().shadowRoot.querySelector(".frame");
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 2000; frames++) {
      const delta = (frames % 60 < 30 ? 1 : -1) * (ctrlKey ? 6 : 25);
      frame.dispatchEvent(
        new WheelEvent("wheel", {
          deltaX: delta,
          deltaY: delta,
          ctrlKey,
          clientX: 500,
          clientY: 500,
          cancelable: true,
        }),
      );
      await new Promise(requestAnimationFrame);
    }
    return Math.round((frames * 1000) / (performance.now() - start));
  }, zooming);
}

/** A page whose `memory` is the size of Go's after the last answer, in MB. */
async function watchedPage() {
  const page = await newPage();
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
          if (data.memory) window.memory = Math.round(data.memory / 1e6);
        });
      }
    };
  });
  await visit(page, site.url, generated(10));
  return page;
}

async function manyPastes() {
  const page = await watchedPage();
  const session = await page.context().newCDPSession(page);
  const text = generated(100);
  const after = async (pastes) => {
    await page.evaluate(
      async ([text, pastes]) => {
        for (let i = 0; i < pastes; i++) await scope().show(text);
      },
      [text, pastes],
    );
    await session.send("HeapProfiler.collectGarbage");
    return `${await page.evaluate("memory")} + ${((await session.send("Runtime.getHeapUsage")).usedSize / 1e6).toFixed(1)} MB`;
  };
  row("Memory of Go + the page, after 100 and 500 pastes", `${await after(100)}, ${await after(400)}`);
  await page.close();
}

export async function strain() {
  const [large, huge] = [generated(1000), generated(10_000)];
  const page = await newPage();
  await visit(page, site.url, generated(10));
  table("Case", "Measured");
  row("Open 10,000 operators, folded", ms(await median(async () => (await open(page, huge)).time)));
  row("Longest task on the main thread meanwhile", ms(await median(async () => (await open(page, huge)).longest)));
  const other = generated(1010);
  row("Compare 1,000 operators with 1,010", ms(await median(async () => (await open(page, large, other)).time)));
  await page.evaluate(() => scope().setAttribute("expand", "all"));
  await open(page, large);
  row("Pan, with 1,000 drawn", `${await median(() => frameRate(page, false))} frames a second`);
  row("Zoom, with 1,000 drawn", `${await median(() => frameRate(page, true))} frames a second`);
  await page.close();
  const slow = await onSlowLine(
    path("../../dist/site"),
    undefined,
    async (page, url) => (await visit(page, url, generated(10))).ms,
  );
  row("First graph at 10 Mbit/s and 20 ms, with Brotli", ms(slow.time));
  await manyPastes();
}
