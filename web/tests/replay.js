// Job 1 has all four nodes for 1,000 s. Job 2 comes after 100 s, and then has half of two. Job 3 is refused.
import assert from "node:assert/strict";
import { withBrowser } from "./browser.js";
import { card, clickThrough, drag, hostile, pixels, press, rows, tile, tipAt } from "./checks.js";

await withBrowser(async (open) => {
  const page = await open(process.argv[2]);
  assert.equal(await tile(page, "Jobs run"), "Jobs run\n2\n1 skipped");
  assert.match(await tile(page, "Mean wait"), /7 min 30 s/);

  const [use, queue, power, gantt] = await page.locator(".u-over").all();
  assert.match(await tipAt(use, 0.5, 0.5), /CPUs: 100.0%/);
  assert.match(await tipAt(queue, 0.5, 0.5), /pending: 1$/);
  assert.match(await tipAt(power, 0.5, 0.5), /mean: [\d.]+ k?W/);
  assert.ok((await tipAt(gantt, 0.5, 0.9)).includes(`Job 1 on n4\nuser\n${hostile}`));
  assert.match(await tipAt(gantt, 0.95, 0.3), /Job 2 on n2[^]*waited\n15 min/);
  assert.match(await tipAt(gantt, 0.95, 0.9), /^n4, 2025-03-01 00:19:0/);

  const range = page.locator(".range");
  const whole = "2025-03-01 00:00:00 to 2025-03-01 00:20:00";
  assert.equal(await range.innerText(), whole);
  await drag(queue, [0.9, 0.5], [0.95, 0.5]);
  assert.match(await range.innerText(), /00:1(8:0|7:5). to .* 00:1(9:0|8:5).$/);
  assert.match(await tipAt(use, 0.1, 0.5), /CPUs: 25.0%/);
  assert.match(await tipAt(gantt, 0.1, 0.05), /Job 2 on n1/);
  await power.dblclick();
  assert.equal(await range.innerText(), whole);
  await drag(gantt, [0.1, 0.55], [0.5, 0.7]);
  assert.match(await tipAt(gantt, 0.5, 0.05), /Job 1 on n3/);
  await press(page, "All");
  assert.match(await tipAt(gantt, 0.5, 0.05), /Job 1 on n1/);

  const waits = card(page, "Waits");
  assert.deepEqual(await rows(waits), ["main|2||7 min 30 s|7 min 30 s|14 min 15 s|15 min"]);
  await press(waits, "Account");
  assert.deepEqual(await rows(waits), [`${hostile}|1||0 s|0 s|0 s|0 s`, "biology|1||15 min|15 min|15 min|15 min"]);
  assert.match((await rows(card(page, "Skipped jobs")))[0], /^invalid_partition\|1\|The machine refused it.*line 4/);
  assert.match(await card(page, "How this was made").innerText(), /gemello replay '<img src=x>' -m/);

  const light = await pixels(page.locator("canvas").first());
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("html[data-theme=dark]").waitFor();
  assert.notEqual(await pixels(page.locator("canvas").first()), light);
  await clickThrough(page);
});
