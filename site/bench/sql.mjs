// Times the binding of 2,000 lines to 1,000 operators, and the SQL tab.
//
// Binding has no action of its own. Its time is what the SQL adds to opening the plan, so it includes reading the SQL
// and drawing the side panel's statement.

import { model, withSQL } from "../tests/statements.mjs";
import { clear, median, ms, row, settledPage, table } from "./measure.mjs";

export async function sql() {
  const page = await settledPage();
  /** @param {string} text */
  const open = (text) => clear(page).then(() => page.evaluate((text) => timed(() => scope().show(text)), text));
  /** @param {string[]} command */
  const act = (...command) => page.evaluate((command) => timed(() => scope().act(...command)), command);

  table("Statement", "Plan alone", "With its SQL", "Binding", "SQL tab", "Select a line", "Search");
  for (const { plan, sql } of [model(166), model(166, "x".repeat(23_500))]) {
    const both = withSQL(plan, sql);
    const alone = await median(() => open(plan));
    const bound = await median(() => open(both));
    const tab = await median(() => open(both).then(() => act("tab", "sql")));
    const select = await median(() => act("move", "Down"));
    await page.locator(".search input").fill("c1");
    const search = await median(() => act("search"));
    const name = `${sql.split("\n").length.toLocaleString("en")} lines, ${Math.round(sql.length / 1000)} kB`;
    row(name, ...[alone, bound, bound - alone, tab, select, search].map(ms));
  }
  await page.close();
}
