// With preemption job 2 starts at once, and not after 900 s; job 1 starts again after 300 s.
import assert from "node:assert/strict";
import { withBrowser } from "./browser.js";
import { card, clickThrough, hostile, press, rows, tile, tipAt } from "./checks.js";

await withBrowser(async (open) => {
  const page = await open(process.argv[2]);
  assert.equal(await page.locator("h1").innerText(), "<img src=x> against base");
  assert.equal(await tile(page, "Mean wait"), "Mean wait\n2 min 30 s\n<img src=x> wins\nbase: 7 min 30 s");
  assert.match(await tile(page, "Makespan"), /base wins/);
  assert.match(await tipAt(page.locator(".u-over").first(), 0.15, 0.5), /base: 100.0%\n<img src=x>: 25.0%/);
  const movers = card(page, "Who wins, who loses");
  await press(movers, "Users");
  assert.deepEqual(await rows(movers), ["bob|1||−15 min|−15 min better", `${hostile}|1||+5 min|+5 min worse`]);
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 1 });
  assert.match(await tipAt(card(page, "Nodes by time").locator(".u-over"), 0.15, 0.05), /Job 2 on n1/);
  assert.match((await rows(card(page, "Skipped jobs")))[0], /^invalid_partition\|1\|1\|/);
  await clickThrough(page);

  const sweep = await open(process.argv[3]);
  assert.match(await tile(sweep, "Mean wait"), /qos.high.preempts=\[normal\] wins/);
  const points = await rows(card(sweep, "Every point"));
  assert.equal(points.length, 2);
  assert.match(points[1], /better ± /);
  await clickThrough(sweep);
});
