// usage: node dashboard.js URL STATE, with the commands of that twin of Leonardo on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { wide, withBrowser } from "./browser.js";
import { assertSound, card, clickThrough, hostile, pixels, press, rows, tile } from "./checks.js";

const [url, state] = process.argv.slice(2);
const run = (command, ...words) => execFileSync(command, words, { encoding: "utf8" }).trim();
const sbatch = (...words) => run("sbatch", "--parsable", "--job-name", hostile, ...words);

await withBrowser(async (open) => {
  const page = await open(url);
  const shows = (text) => page.getByText(text).first().waitFor();
  const visit = async (name) => {
    await page.setViewportSize(wide);
    await page.getByRole("link", { name }).first().click();
  };
  await shows("4,993 idle");

  const script = `#!/bin/bash\ncat <<'END'\n${hostile}\nEND\ntail -F more 2> /dev/null\n`;
  writeFileSync("job.sh", script);
  const job = sbatch("--exclusive", "--nodelist=lrdn[0001,0200]", "--time=60", "job.sh");
  sbatch("--dependency", `afterok:${job}`, "job.sh");
  run("scontrol", "update", "NodeName=lrdn0003", "State=DRAIN", `Reason=${hostile}`);
  await shows("1 drained");
  await shows("2 allocated");
  assert.deepEqual(await rows(card(page, "Out of service")), [`lrdn0003|drained|${hostile}`]);

  const room = page.locator("canvas");
  const looks = new Set([await pixels(room)]);
  for (const [mode, words] of Object.entries({ Job: "colours repeat", Power: "assumed load", "Link load": "halo" })) {
    await press(page, mode);
    await shows(words);
    looks.add(await pixels(room));
  }
  assert.equal(looks.size, 4);
  await room.click({ position: { x: 9, y: 22 } });
  assert.match(await card(page, "lrdn0001").innerText(), /cell 1, rack 1[^]*32 of 32 CPUs/);
  await clickThrough(page);

  await visit("Queue");
  await shows("It waits for the jobs that it depends on.");
  assert.deepEqual(
    (await rows(card(page, "Jobs"))).map((row) => row.split("|")[1]),
    [hostile, hostile],
  );
  await assertSound(page);

  await visit(job);
  await shows("on 2 leaf switches in 2 cells");
  assert.equal(await page.locator("h1").innerText(), `Job ${job}: ${hostile}`);
  assert.equal(await card(page, "Script").locator("pre").textContent(), script);
  assert.match(await tile(page, "Cost in core-hours"), /64 at its time limit/);
  appendFileSync("more", "a later line\n");
  await shows("a later line");
  assert.equal(await card(page, "Output").locator("pre").textContent(), `${hostile}\na later line\n`);
  await clickThrough(page);

  await visit("Its routes on the fabric");
  await page.locator(".picks [aria-current]").waitFor();
  assert.match(await tile(page, "Pairs of switches in use"), /\n54\n/);
  await clickThrough(page);

  await visit("Check");
  await press(page, "Check");
  await shows("empty");
  await page
    .getByLabel("Job script")
    .fill(`#SBATCH -p boost_usr_prod -A project -t 30 --exclusive\n# ${hostile}\nsrun hostname\n`);
  await press(page, "Check");
  await shows("rejected");
  await press(page, "Apply the safe fixes");
  await shows("up to 16 core-hours");
  await page.getByLabel("Job script").fill(`#!/bin/bash\n#SBATCH -p '${hostile}'\n`);
  await press(page, "Check");
  await shows("rejected");
  await clickThrough(page);

  await page.goto(`${url}#/job/99`);
  await shows("The twin has no job 99.");
  await visit("Queue");
  run("gemello", "stop", "--state", state);
  await shows("The twin is stopped.");
  run("gemello", "shell", "--state", state, "--", "true");
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await press(page, "Ended in the last day");
  await shows("cancelled");
  await assertSound(page);
});
