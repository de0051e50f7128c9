import { screens } from "./figure-pages.ts";
import { button, expect, test } from "./harness.ts";

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(screen, () => {
    test.use({ viewport });

    test("Help finds operators, a plan's words and findings", async ({ app }) => {
      const help = app.locator("dialog.reading");
      const search = async (words) => {
        await help.getByRole("searchbox").clear();
        await help.getByRole("searchbox").pressSequentially(words);
      };
      await button(app, "Help").click();
      await button(help, "Glossary").click();
      for (const [words, meaning] of [
        ["Dynamic Seq Scan", "Which partitions it reads"],
        ["finalize aggregate", "This is the last step"],
        ["XN Seq Scan", "compute nodes"],
        ["width", "size of a row"],
        ["loops", "How often"],
      ]) {
        await search(words);
        await expect(help.locator("dd").first()).toContainText(meaning);
        await expect(help.locator("dd").first()).toBeInViewport();
      }

      await button(help, "Findings").click();
      await expect(help.locator("section").nth(20)).toBeAttached();
      await search("small-files");
      await expect(help.locator("section small")).toHaveText(["small-files"]);
      await search("Worktable Scan");
      await expect(help.locator("dd").first()).toContainText("earlier segment");
      await search("<b>nothing");
      await expect(help.getByRole("status")).toHaveText("No entry has these words.");
      await search("");
      await expect(help.locator("section").nth(20)).toBeAttached();
    });
  });
}
