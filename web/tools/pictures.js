// usage: node pictures.js REPORT DASHBOARD_URL FOLDER
import { withBrowser } from "../tests/browser.js";

const [report, dashboard, folder] = process.argv.slice(2);
const viewport = { width: 1200, height: 990 };

await withBrowser(async (open) => {
  await (await open(report, { viewport })).screenshot({ path: `${folder}/report.png` });
  const room = await open(dashboard, { viewport, colorScheme: "dark" });
  await room.getByRole("button", { name: "Job" }).click();
  await room.getByText("colours repeat").waitFor();
  await room.screenshot({ path: `${folder}/dashboard.png` });
});
