// usage: node any.js FILE...
import { withBrowser } from "./browser.js";
import { clickThrough } from "./checks.js";

await withBrowser(async (open) => {
  for (const file of process.argv.slice(2)) {
    console.log(file);
    const page = await open(file);
    await clickThrough(page);
    await page.close();
  }
});
