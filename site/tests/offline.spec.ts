import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  codeBlock,
  downloaded,
  escapeHTML,
  expect,
  fixture,
  root,
  show,
  singleFile,
  test,
  wide,
} from "./harness.ts";

const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("hosted as the manual says, the site works offline after one visit", async ({ page, host }, info) => {
  const folder = info.outputPath("hosting");
  mkdirSync(folder, { recursive: true });
  symlinkSync(join(root, "dist"), join(folder, "dist"));
  execFileSync("sh", ["-ec", codeBlock("hosting.md", "sh")], { cwd: folder });
  const server = await host(join(folder, "public"));
  await page.goto(`${server.url}tools/planscope/`);
  expect(
    (await downloaded(page, page.getByRole("link", { name: "Download" }))).equals(
      readFileSync(join(root, "dist/planscope.html")),
    ),
  ).toBe(true);
  await installed(page);
  server.close();
  await page.goto(`${server.url}tools/planscope/index.html`);
  await button(page, "Greenplum sample").click();
  await button(page, "About misestimate").click();
  await expect(page.locator("dialog .target")).toContainText("10 times the estimated rows");
});

test("a host may redirect the page's address, either way", async ({ browser, host }) => {
  for (const [from, to] of [
    ["/", "/index.html"],
    ["/index.html", "/"],
  ]) {
    const page = await browser.newPage();
    const server = await host(join(root, "dist/site"), (_, url) =>
      url === from ? { status: 302, headers: { location: to } } : undefined,
    );
    await page.goto(server.url);
    await installed(page);
    await page.goto(server.url);
    server.close();
    await page.goto(`${server.url}index.html`);
    await show(page, fixture("lessons/skew"));
    await page.close();
  }
});

test("offline, Download works, and so does a host that does not know WebAssembly's type", async ({ page, host }) => {
  const untyped = { headers: { "content-type": "application/octet-stream" } };
  const server = await host(join(root, "dist/site"), (path) => (path.endsWith(".wasm") ? untyped : undefined));
  await page.goto(server.url);
  await installed(page);
  server.close();
  await page.reload();
  await show(page, fixture("lessons/skew"));
  await page.getByRole("button", { name: "More", exact: true }).click();
  const file = await downloaded(page, page.getByRole("link", { name: "Download" }));
  expect(file.equals(readFileSync(join(root, "dist/planscope.html")))).toBe(true);
});

test("an update arrives whole, and never half", async ({ page, course, host }) => {
  const folder = join(course(), "planscope");
  const edit = (name, from, to) =>
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll(from, to));
  const server = await host(folder);
  await page.goto(server.url);
  await installed(page);
  const version = () => page.locator("meta[name=version]").getAttribute("content");
  const update = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.getRegistration()).update();
      while (installing && !["activated", "redundant"].includes(installing.state))
        await new Promise((done) => setTimeout(done, 20));
      return installing?.state;
    });
  const [old, script] = [await version(), readdirSync(folder).find((name) => name.startsWith("page-"))];

  // Half of a deployment: the new service worker and script are there, and the page is still the old one.
  renameSync(join(folder, script), join(folder, "page-next.js"));
  edit("service-worker.js", old, "0123456789");
  edit("service-worker.js", script, "page-next.js");
  expect(await update()).toBe("redundant");
  await page.reload();
  expect(await version()).toBe(old);
  await show(page, fixture("lessons/skew"));

  edit("index.html", old, "0123456789");
  edit("index.html", script, "page-next.js");
  await expect.poll(async () => (await update()) ?? "activated").toBe("activated");
  server.close();
  await page.reload();
  expect(await version()).toBe("0123456789");
  await show(page, fixture("lessons/skew"));
  expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
});

test("the policy blocks a request to another origin, and from the single file to any", async ({ page, host }) => {
  const [site, other] = [await host(join(root, "dist/site")), await host(join(root, "dist/site"))];
  for (const home of [site.url, singleFile]) {
    await page.goto(home);
    expect(
      await page.evaluate(
        (url) =>
          fetch(url, { mode: "no-cors" }).then(
            () => "sent",
            () => "blocked",
          ),
        other.url,
      ),
    ).toBe("blocked");
  }
  expect(other.requests).toEqual([]);
});

for (const [what, gone, address] of [
  ["the page's script", /\/page-/, "planscope/"],
  ["the WebAssembly", /\.wasm$|\/modules-/, "planscope/"],
  ["an embed's script", /\/workbench-/, "embed.html"],
  ["an embed's WebAssembly", /\.wasm$|\/modules-/, "embed.html"],
]) {
  test(`if an update has taken away ${what}, the reader is told to reload`, async ({ page, course, host }) => {
    const folder = course({
      "embed.html": `<script src="planscope/planscope.js"></script><plan-scope>${escapeHTML(wide(2))}</plan-scope>`,
    });
    const server = await host(folder, (path) => (gone.test(path) ? { status: 404, body: "" } : undefined));
    await page.goto(server.url + address);
    await expect(page.getByRole("alert")).toContainText(/may have been updated.*Reload the page\./);
  });
}
