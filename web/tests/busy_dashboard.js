// usage: node busy_dashboard.js URL. Job 1 has all four nodes, and 142 wait.
import assert from "node:assert/strict";
import { withBrowser } from "./browser.js";
import { assertSound, card, clickThrough, hostile, press, rows } from "./checks.js";

await withBrowser(async (open) => {
  const page = await open(process.argv[2], { colorScheme: "dark" });
  const shows = (text) => page.getByText(text).first().waitFor();
  const visit = (name) => page.getByRole("link", { name, exact: true }).click();
  await shows("4 allocated");
  await visit("Fabric");
  await shows("The machine file has no [fabric].");

  await visit("Queue");
  await shows("1 to 100 of 143 rows");
  await press(page, "Next");
  await shows("101 to 143 of 143 rows");
  await page.getByLabel("Search the jobs").fill("<IMG");
  await shows("1 to 1 of 1 row");
  assert.deepEqual((await rows(card(page, "Jobs")))[0].split("|").slice(0, 3), ["1", hostile, hostile]);

  await visit("1");
  await shows("A job of a trace has no script");
  await assertSound(page);
  await visit("Room");
  await shows("4 allocated");
  await clickThrough(page);
});
