import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { button, codeBlock, escapeHTML, expect, fixture, root, test, wide } from "./harness.ts";

const sick = fixture("lessons/large-broadcast");
const page = (body, script = "planscope/planscope.js") =>
  `<!doctype html><meta charset="utf-8"><script src="${script}"></script>${body}`;
const element = (text, attributes = "") => `<plan-scope ${attributes}><pre>${escapeHTML(text)}</pre></plan-scope>`;

test("the manual's example works, under the manual's policy", async ({ page: tab, course, host }) => {
  const policy = readFileSync(join(root, "docs/embedding.md"), "utf8").match(/it needs `([^`]+)`/)[1];
  const folder = course({ "index.html": `<!doctype html>${codeBlock("embedding.md", "html")}`, "plan.txt": sick });
  await tab.goto(
    (await host(folder, () => ({ headers: { "content-security-policy": `default-src 'none'; ${policy}` } }))).url,
  );
  const [inline, exercise] = await tab.locator("plan-scope").all();
  await expect(inline.locator("[data-operator]")).toHaveCount(2);
  await expect(exercise.locator(".noted")).toContainText("refunds_stale");
  await expect(exercise.locator(".note")).toContainText("Compare the estimate with the actual rows.");
  await expect(exercise.locator("[data-finding], .verdict")).toHaveCount(0);
  await button(exercise, "Reveal the findings").click();
  await expect(exercise.locator(".verdict")).toContainText("Refresh the statistics");
});

test("attributes choose the view, and follow changes", async ({ page: tab, course, host }) => {
  const body =
    element(sick, 'view="outline" selected="shipments" theme="dark" height="420" editable') +
    element(wide(200), 'expand="all" step="2" heat="rows"');
  await tab.goto(
    (
      await host(
        course({
          "index.html": page(`${body}<plan-scope src="a.txt" after-src="b.txt"></plan-scope>`),
          "a.txt": sick,
          "b.txt": sick,
        }),
      )
    ).url,
  );
  const [first, second, third] = await tab.locator("plan-scope").all();
  await expect(first.locator("tr.selected")).toContainText("Seq Scan on shipments");
  expect((await first.boundingBox()).height).toBe(420);
  await expect(first.locator(".app")).toHaveCSS("background-color", "rgb(18, 22, 28)");
  await expect(first.locator("textarea").first()).toBeVisible();
  await expect(second.locator("[data-operator]")).toHaveCount(201);
  await expect(second.locator(".walk")).toContainText("Step 2 of");
  await expect(second.getByLabel("Colour by")).toHaveValue("rows");
  await expect(third.locator(".verdict")).toContainText("The plan is the same.");
  await first.evaluate((e) => e.setAttribute("view", "text"));
  await expect(first.locator(".line.selected")).toContainText("Seq Scan on shipments");
  await third.evaluate((e) => e.setAttribute("src", "absent.txt"));
  await expect(third.getByRole("alert")).toContainText("absent.txt could not be fetched (status 404)");
});

for (const width of [900, 688, 360]) {
  test(`a step's buttons and subject are in sight in an embed of ${width} px`, async ({ page: tab, course, host }) => {
    const body = `<div style="width: ${width}px">${element(sick, "step")}</div>`;
    await tab.goto((await host(course({ "index.html": page(body) }))).url);
    const isUncovered = (subject) => {
      const { x, y, width, height } = subject.firstElementChild.getBoundingClientRect();
      const onTop = subject.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
      return Boolean(onTop?.closest(".canvas"));
    };
    for (const step of [1, 2, 3, 4]) {
      await expect(tab.locator(".walk")).toContainText(`Step ${step} of`);
      await expect(button(tab, "Next")).toBeInViewport({ ratio: 1 });
      await expect.poll(() => tab.locator(".canvas .selected").first().evaluate(isUncovered)).toBe(true);
      await button(tab, "Next").click();
    }
  });
}

test("thirty share one Worker, and leave each other and the host alone", async ({ page: tab, course, host }) => {
  const workers = [];
  tab.on("worker", (worker) => workers.push(worker));
  const hostile = "<style>*{color:red;letter-spacing:4px}button,svg{display:none}</style>";
  const elements = Array.from({ length: 30 }, (_, i) =>
    element(wide(i + 1), `expand="all" ${i % 2 ? "" : 'height="560"'}`),
  );
  const { url } = await host(course({ "index.html": page(hostile + elements.join("")) }));
  await tab.goto(url);
  const all = await tab.locator("plan-scope").all();
  await all[0].locator('[data-operator="2"]').click();
  await expect(all[0].locator(".side h2")).toHaveText("Seq Scan on t0");
  await expect(all[0].locator(".verdict")).toHaveCSS("letter-spacing", "normal");
  await all[0].locator(".frame").first().hover();
  await tab.mouse.wheel(0, 300);
  await expect.poll(() => tab.evaluate(() => scrollY)).toBe(300);
  // Those that were never scrolled near are drawn too, so that they print.
  for (const [i, each] of all.entries()) {
    await expect(each.locator("[data-operator]")).toHaveCount(i + 2);
  }
  await expect(tab.locator(".canvas .selected")).toHaveCount(1);
  expect(workers).toHaveLength(1);
  const traces = await tab.evaluate(() => [
    location.href,
    localStorage.length,
    sessionStorage.length,
    document.styleSheets.length,
    document.adoptedStyleSheets.length,
  ]);
  expect(traces).toEqual([url, 0, 0, 1, 0]);
});

test("without JavaScript the plan's text still shows", async ({ browser, course }) => {
  const tab = await browser.newPage({ javaScriptEnabled: false });
  await tab.goto(pathToFileURL(join(course({ "index.html": page(element(sick)) }), "index.html")).href);
  await expect(tab.getByText("Broadcast Motion 3:3")).toBeVisible();
});

test("works from another origin without CORS, and in a sandboxed frame", async ({ page: tab, course, host }) => {
  const folder = course();
  const script = `${(await host(folder)).url}planscope/planscope.js`;
  writeFileSync(join(folder, "frame.html"), page(element(sick, 'expand="all"'), script));
  writeFileSync(
    join(folder, "index.html"),
    page(
      `${element(wide(3), 'height="300" expand="all"')}
      <iframe sandbox="allow-scripts" src="frame.html" width="900" height="500"></iframe>`,
      script,
    ),
  );
  await tab.goto((await host(folder)).url);
  await expect(tab.locator("[data-operator]")).toHaveCount(4);
  await expect(tab.frameLocator("iframe").locator("[data-operator]")).toHaveCount(8);
});

test("the plain HTML example works from a folder, where src says what to do instead", async ({ page: tab, course }) => {
  const folder = course({
    "index.html": readFileSync(join(root, "examples/html/index.html")),
    "src.html": page('<plan-scope src="plan.txt"></plan-scope>'),
  });
  await tab.goto(pathToFileURL(join(folder, "index.html")).href);
  await expect(tab.locator(".note")).toContainText("how the two sides meet");
  await expect(tab.locator(".caution, .question").first()).toHaveClass("question"); // its indentation is no damage
  await expect(tab.locator(".verdict")).toBeHidden();
  await tab.getByText("Show the solution").click();
  await expect(tab.locator(".verdict")).toContainText("The broadcast of refunds_stale is gone");
  await tab.goto(pathToFileURL(join(folder, "src.html")).href);
  await expect(tab.getByRole("alert")).toContainText("needs the plan as inline text");
});

test("the MkDocs example builds, and draws fenced blocks, tags and embed code", async ({ page: tab, host }, info) => {
  const folder = info.outputPath("mkdocs");
  cpSync(join(root, "examples/mkdocs"), folder, { recursive: true });
  cpSync(join(root, "dist/site"), join(folder, "docs/planscope"), { recursive: true });
  const embed = execFileSync(join(root, "dist/planscope"), ["--format=embed", "--script=../planscope/planscope.js"], {
    input: sick,
  });
  const starred = element(`SELECT count(*), max(a*b) FROM t0;\n${wide(1)}`);
  writeFileSync(
    join(folder, "docs/tags.md"),
    `${codeBlock("embedding.md", "html").replace(/<script.*/, "")}\n${embed}\n${starred}\n`,
  );
  execFileSync("mkdocs", ["build", "--quiet"], { cwd: folder });
  const { url } = await host(join(folder, "site"));
  await tab.goto(url);
  await expect(tab.locator("plan-scope [data-operator]")).toHaveCount(2);
  await tab.goto(`${url}tags/`);
  const [inline, , prerendered, damaged] = await tab.locator("plan-scope").all();
  await expect(inline.locator("[data-operator]")).toHaveCount(2);
  await expect(prerendered.locator(".verdict")).toBeVisible();
  expect(await prerendered.evaluate((e) => e.text)).toBe(sick);
  await expect(damaged.getByRole("alert")).toContainText("Markdown has changed this plan's text");
});

test("the reveal.js example draws on its slide, and keeps its keys to itself", async ({ page: tab, course, host }) => {
  const folder = course({ "index.html": readFileSync(join(root, "examples/reveal/index.html")) });
  cpSync(join(root, "node_modules/reveal.js/dist"), join(folder, "node_modules/reveal.js/dist"), { recursive: true });
  await tab.goto((await host(folder)).url);
  await tab.locator(".reveal.ready").waitFor();
  await tab.keyboard.press("ArrowRight");
  await expect(tab.locator(".walk")).toContainText("Step 1 of");
  await tab.locator('.canvas [data-operator="3"]').click();
  await tab.keyboard.press("ArrowLeft");
  await tab.keyboard.press("ArrowUp");
  await expect(tab.locator(".side h2")).toHaveText("Gather Motion");
  await button(tab, "Outline").press("Space");
  await expect(tab.locator(".pane table")).toBeVisible();
  await button(tab.locator(".toolbar"), "Share").click();
  await tab.keyboard.press("Escape");
  const deck = () => tab.evaluate(() => [Reveal.getIndices().h, Reveal.isOverview()]);
  expect(await deck()).toEqual([1, false]);

  await tab.evaluate(() => Reveal.slide(2));
  const fenced = tab.locator("plan-scope").last();
  await expect(fenced.locator("[data-stage]")).toHaveCount(4);
  await button(fenced, "Explore this plan").press("Space");
  await expect(fenced.locator("dialog .verdict")).toBeVisible();
  await tab.keyboard.press("Space");
  await tab.keyboard.press("Escape");
  await expect(fenced.locator("dialog .verdict")).toBeHidden();
  expect(await deck()).toEqual([2, false]);
});

test("the npm package installs elsewhere, has types, and draws", async ({ page: tab, host }) => {
  const folder = mkdtempSync(join(tmpdir(), "planscope-"));
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, encoding: "utf8" }).trim();
  const tarball = run("npm", "pack", root, "--ignore-scripts", "--silent");
  writeFileSync(join(folder, "package.json"), "{}");
  run("npm", "install", "--offline", "--no-audit", "--silent", `./${tarball}`);
  writeFileSync(
    join(folder, "use.ts"),
    'import "planscope";\nexport const drawn: Promise<boolean> = document.createElement("plan-scope").show("");',
  );
  run(join(root, "node_modules/.bin/tsc"), "--strict", "--noEmit", "use.ts");
  const main = run("node", "-p", 'path.relative(".", require.resolve("planscope"))');
  writeFileSync(join(folder, "index.html"), `<script type="module">import "./${main}"</script>${element(sick)}`);
  writeFileSync(join(folder, "light.html"), page(element(sick), "node_modules/planscope/dist/site/planscope.js"));
  const { url } = await host(folder);
  for (const name of ["index.html", "light.html"]) {
    await tab.goto(url + name);
    await expect(tab.locator("[data-stage]")).toHaveCount(3);
  }
  rmSync(folder, { recursive: true });
});
