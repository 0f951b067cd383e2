// What must hold for any page.
import assert from "node:assert/strict";
import { drawn, narrow, wide } from "./browser.js";

export const hostile = process.env.HOSTILE;

export const card = (page, title) =>
  page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });

export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();

export const tile = (page, label) => page.locator(".tile", { has: page.getByText(label, { exact: true }) }).innerText();

/** Each row, with `|` between its cells. */
export const rows = (place) =>
  place
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")));

/** Moves to a point of an element, given in shares of its size. */
export async function point(element, across, down) {
  const { x, y, width, height } = await element.evaluate((one) => {
    one.scrollIntoView({ block: "nearest" });
    return one.getBoundingClientRect().toJSON();
  });
  await element.page().mouse.move(x + across * width, y + down * height);
}

export async function tipAt(element, across, down) {
  await point(element, across, down);
  return element.page().locator(".tip").innerText();
}

export async function drag(element, from, to) {
  await point(element, ...from);
  await element.page().mouse.down();
  await point(element, (from[0] + to[0]) / 2, (from[1] + to[1]) / 2);
  await point(element, ...to);
  await element.page().mouse.up();
}

export const pixels = (canvas) => canvas.evaluate((one) => one.toDataURL());

export async function assertSound(page) {
  await drawn(page);
  assert.equal(await page.locator("img, script:not(body > script)").count(), 0, "a name became markup");
  assert.doesNotMatch(await page.locator("body").innerText(), /NaN|undefined|(?<!\/)\bnull\b|Infinity|\[object/);
  const overflow = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  assert.equal(overflow, 0, "the page is wider than its window");
  const blank = await page.locator("canvas").evaluateAll((all) =>
    all.map((one) => {
      const pen = new OffscreenCanvas(200, 200).getContext("2d");
      pen.drawImage(one, 0, 0, 200, 200);
      return !pen.getImageData(0, 0, 200, 200).data.some(Boolean);
    }),
  );
  assert.ok(!blank.includes(true), "a picture is blank");
}

/** Uses each control, and points at each chart: in a wide window, and then in a narrow and dark one. */
export async function clickThrough(page) {
  for (const size of [wide, narrow]) {
    await page.setViewportSize(size);
    await page.waitForFunction(() =>
      [...document.querySelectorAll("canvas")].every(
        (one) => Math.abs(one.width / devicePixelRatio - one.closest(".plot, .picture").clientWidth) < 2,
      ),
    );
    await assertSound(page);
    await page
      .locator("main .choices button, main .zoom button")
      .evaluateAll((all) => all.forEach((one) => one.click()));
    for (const menu of await page.locator("select").all()) {
      for (let index = await menu.locator("option").count(); index-- > 0;) await menu.selectOption({ index });
    }
    await drawn(page);
    for (const chart of await page.locator(".u-over, .picture canvas").all()) await point(chart, 0.4, 0.5);
    await assertSound(page);
    await press(page, "Light or dark");
  }
}
