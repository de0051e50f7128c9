import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { escapeHTML, expect, fixture, root, test } from "./harness.ts";

const element = `<plan-scope><pre>${escapeHTML(fixture("lessons/large-broadcast"))}</pre></plan-scope>`;

test("the script loads as a module, from its own folder", async ({ page, course, host }) => {
  const pages = {
    "tag.html": '<script type="module" src="planscope/planscope.js?v=1"></script>',
    "import.html": '<script type="module">import "./planscope/planscope.js"</script>',
    "later.html": '<script>setTimeout(() => import("./planscope/planscope.js"))</script>',
  };
  const server = await host(
    course(Object.fromEntries(Object.entries(pages).map(([name, script]) => [name, script + element]))),
  );
  for (const name of Object.keys(pages)) {
    await page.goto(server.url + name);
    await expect(page.locator("[data-operator]")).toHaveCount(8);
  }
  expect(server.requests.filter((path) => path.includes("modules-"))).toEqual([]);
});

test("Node can import and require the scripts, which leave nothing behind", () => {
  for (const name of ["dist/planscope.bundle.js", "dist/site/planscope.js"]) {
    const path = join(root, name);
    for (const load of [`await import(${JSON.stringify(pathToFileURL(path))})`, `require(${JSON.stringify(path)})`]) {
      const program = `(async () => { ${load}; console.log(typeof planscopeModules) })()`;
      expect(execFileSync("node", ["-e", program], { encoding: "utf8" })).toBe("undefined\n");
    }
  }
});
