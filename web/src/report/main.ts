import { type Child, fill } from "../shared/dom";
import { openFrame } from "../shared/frame";
import { type ComparisonPage, comparisonPage } from "./comparison";
import { type PlacementPage, placementPage } from "./placement";
import { type PredictionPage, predictionPage } from "./prediction";
import { type ReplayPage, replayPage } from "./replay";
import "./report.css";
import { type SweepPage, sweepPage } from "./sweep";
import { type TrafficPage, trafficPage } from "./traffic";
import { type ValidationPage, validationPage } from "./validation";

type Page = ReplayPage | ComparisonPage | SweepPage | PredictionPage | ValidationPage | PlacementPage | TrafficPage;

function content(page: Page): Child {
  switch (page.kind) {
    case "replay":
      return replayPage(page);
    case "comparison":
      return comparisonPage(page);
    case "sweep":
      return sweepPage(page);
    case "prediction":
      return predictionPage(page);
    case "validation":
      return validationPage(page);
    case "placement":
      return placementPage(page);
    case "traffic":
      return trafficPage(page);
  }
}

const page = JSON.parse(document.getElementById("data")?.textContent ?? "") as Page & { version: string };
fill(openFrame(`version ${page.version} · simulated results`), content(page));
