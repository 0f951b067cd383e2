import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { withBrowser } from "./browser.js";
import { card, clickThrough, hostile, pixels, press, rows, tile, tipAt } from "./checks.js";

const gemello = (...words) => JSON.parse(execFileSync("gemello", [...words, "--json"]));

await withBrowser(async (open) => {
  const milc = await open("milc.html");
  const { advice, scaling } = gemello("predict", "app", "milc");
  assert.ok((await card(milc, "What to ask for").innerText()).includes(advice.request.options));
  assert.equal((await rows(card(milc, "What to ask for"))).length, scaling.length);
  assert.match(await tipAt(milc.locator(".u-over").nth(1), 0.01, 0.5), /model: 100.0%/);

  const validate = await open("validate.html");
  const { points, not_fitted } = gemello("validate");
  assert.equal((await rows(card(validate, "Every point"))).length, points.length);
  assert.ok(
    (await tile(validate, "Error where nothing was fitted")).includes(`${(100 * not_fitted.median_error).toFixed(1)}%`),
  );

  const place = await open("place.html");
  const titles = await place.locator(".socket .part").evaluateAll((all) => all.map((one) => one.title));
  for (const title of ["CPU 7: rank 0", "CPU 8: rank 1", "GPU 3: rank 3"]) assert.ok(titles.includes(title), title);
  assert.match(await card(place, "lrdn0001").innerText(), /Placed alike.*lrdn\[0002-0003\]/);
  assert.ok((await card(place, "How this was made").innerText()).includes(hostile));

  const traffic = await open("traffic.html");
  const inOneCell = await pixels(traffic.locator("canvas"));
  await press(traffic, "2 cells");
  assert.notEqual(await pixels(traffic.locator("canvas")), inOneCell);
  assert.equal(await tile(traffic, "Nodes"), "Nodes\n180\nin 2 cells");
  assert.match(await tile(traffic, "Busiest link between switches"), /(100.0|99.9)%/);

  for (const page of [milc, validate, place, traffic]) await clickThrough(page);
});
