import { category } from "../shared/colours";
import { type Child, h } from "../shared/dom";
import { change, counted, figure } from "../shared/format";
import { card, type Column, heading, key, legend, note, table, tile } from "../shared/widgets";
import { barColumn } from "./bars";
import { curveChart } from "./curves";
import { madeBy } from "./provenance";
import type { Origin } from "./runs";

interface Point {
  machine: string;
  model: string;
  arguments: string;
  measured: number;
  value: number;
  unit: string;
  error: number;
  fitted: boolean;
  source: string;
  note: string;
}

interface Errors {
  points: number;
  median_error: number;
  max_error: number;
}

export interface ValidationPage {
  kind: "validation";
  origin: Origin;
  validation: { points: Point[]; not_fitted: Errors; peaks: Errors };
}

const quantities: Partial<Record<string, string>> = {
  "flop/s": "Arithmetic",
  "update/s": "Lattice updates",
  "B/s": "Bandwidth",
  s: "Time",
  J: "Energy",
  W: "Power",
};

function parity(unit: string, points: Point[]): Child {
  const pick = (fitted: boolean): [number, number][] =>
    points.filter((one) => one.fitted === fitted).map((one) => [one.measured, one.value]);
  return curveChart(
    quantities[unit] ?? unit,
    { title: "published", unit, log: 10 },
    { title: "model", unit, log: 10 },
    [
      {
        label: "equal",
        colour: "var(--muted)",
        look: "guide",
        points: points.map(({ measured }) => [measured, measured]),
      },
      { label: "fitted to", colour: category(1), look: "rings", points: pick(true) },
      { label: "not fitted to", colour: category(0), look: "dots", points: pick(false) },
    ],
  );
}

function errorsCard(points: Point[]): HTMLElement {
  const sources = [...new Set(points.map(({ source }) => source).filter(Boolean))];
  const question = (point: Point): Child => [
    `${point.machine}: `,
    h("code", "", point.arguments),
    point.source && h("span", "faint", ` [${sources.indexOf(point.source) + 1}]`),
    point.note && note(point.note),
  ];
  const columns: Column<Point>[] = [
    { title: "predict", kind: "prose", cell: question },
    { title: "published", kind: "number minor", cell: ({ measured, unit }) => figure(measured, unit) },
    { title: "model", kind: "number minor", cell: ({ value, unit }) => figure(value, unit) },
    {
      title: "error",
      kind: "number",
      cell: ({ error, fitted }) => [change(100 * Number(error.toFixed(3)), "%"), fitted && note("fitted")],
    },
    barColumn("error", "share", points, ({ error, fitted }) => [{ value: error, colour: category(fitted ? 1 : 0) }]),
  ];
  const keys = legend(key(category(0), "not fitted to"), key(category(1), "fitted to"));
  return card(
    "Every point",
    keys,
    table(columns, points),
    h("ol", "note", ...sources.map((source) => h("li", "", source))),
  );
}

export function validationPage({ origin, validation: { points, not_fitted, peaks } }: ValidationPage): Child {
  const errors = (title: string, some: Errors): Child =>
    some.points > 0 &&
    tile(
      title,
      figure(some.median_error, "share"),
      `median of ${counted(some.points, "point")}; ${figure(some.max_error, "share")} at most`,
    );
  const units = [...new Set(points.map(({ unit }) => unit))];
  const charts = units.map((unit) => points.filter((point) => point.unit === unit)).filter((some) => some.length > 1);
  const fitted = points.filter((point) => point.fitted).length;
  return [
    heading(
      "The models beside published results",
      [...new Set(points.map(({ machine }) => machine))].join(", ") || "The machine file has no [measurements].",
    ),
    points.length > 0 && [
      h(
        "div",
        "tiles",
        errors("Error where nothing was fitted", not_fitted),
        errors("Error of peak rates", peaks),
        tile("Fitted points", String(fitted), "they set the models, and so prove nothing"),
      ),
      charts.length > 0 &&
        card("Measured against predicted", null, h("div", "pair", ...charts.map((some) => parity(some[0].unit, some)))),
      errorsCard(points),
    ],
    madeBy(origin),
  ];
}
