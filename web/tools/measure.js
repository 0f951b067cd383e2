// usage: node measure.js FILE|URL
// Prints, as JSON, medians in milliseconds. Each ends when the browser has painted the result.
import { drawn, withBrowser } from "../tests/browser.js";

const place = process.argv[2];
const rounds = 7;

async function median(measure) {
  const times = [];
  while (times.length < rounds) times.push(await measure(times.length));
  return Math.round(times.sort((a, b) => a - b)[rounds >> 1]);
}

/** It runs before the page's own script, and notes the page's clock after the frame that has every picture. */
function noteOpening() {
  window.opened = new Promise((resolve) => {
    const look = () => {
      const places = [...document.querySelectorAll(".plot, .picture")];
      const complete = document.querySelector(".tile") && places.every((one) => one.querySelector("canvas[width]"));
      if (complete) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    look();
  });
}

/** From a click to the frame after the first picture has been drawn again. */
const redrawn = (page, label) =>
  page.evaluate(async (name) => {
    const began = performance.now();
    const changed = new Promise((resolve) =>
      new MutationObserver(resolve).observe(document.querySelector(".picture, .plot"), {
        attributes: true,
        subtree: true,
      }),
    );
    document.querySelector(`button[aria-label="${name}"]`).click();
    await changed;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - began;
  }, label);

await withBrowser(async (open) => {
  const figures = {};
  figures.open = await median(async () => {
    const page = await open(place, { script: noteOpening });
    const time = await page.evaluate(() => window.opened);
    await page.close();
    return time;
  });
  const page = await open(place);
  if (place.startsWith("http:")) {
    figures.recolour = await median((round) => redrawn(page, ["Job", "Power", "Link load", "State"][round % 4]));
    figures.room = await median(() => redrawn(page, "Light or dark"));
    await page.getByRole("link", { name: "Fabric" }).click();
    await page.locator(".tile").first().waitFor();
    await drawn(page);
    figures.fabric = await median(() => redrawn(page, "Light or dark"));
  } else {
    figures.zoom = await median((round) => redrawn(page, round % 2 ? "Zoom out" : "Zoom in"));
  }
  console.log(JSON.stringify(figures));
});
