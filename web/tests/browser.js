// Debian's Chromium, or that of $CHROMIUM, with pages that fail on any error.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const wide = { width: 1280, height: 900 };
export const narrow = { width: 390, height: 800 };

const onPath = (name) =>
  process.env.PATH.split(":")
    .map((folder) => `${folder}/${name}`)
    .find(existsSync);

/** Calls `use` with a way to open files and addresses. A page may load nothing but what is at its own origin. */
export async function withBrowser(use) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  const faults = [];
  const open = async (place, { viewport = wide, colorScheme = "light", script } = {}) => {
    const url = place.startsWith("http:") ? place : pathToFileURL(place).href;
    const home = place.startsWith("http:") ? new URL(url).origin : url;
    const page = await browser.newPage({ viewport, colorScheme });
    if (script) await page.addInitScript(script);
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(home) || faults.push(`a request for ${request.url()}`));
    await page.goto(url);
    await page.locator("h1").waitFor();
    await drawn(page);
    return page;
  };
  try {
    await use(open);
  } finally {
    await browser.close();
    assert.deepEqual(faults, []);
  }
}

/** Waits until every chart and picture is there. */
export function drawn(page) {
  return page.waitForFunction(() =>
    [...document.querySelectorAll(".plot, .picture")].every((one) => one.querySelector("canvas[width]")),
  );
}
