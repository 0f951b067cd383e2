import { category } from "../shared/colours";
import { type Child, h } from "../shared/dom";
import { counted, figure, number } from "../shared/format";
import { card, type Column, heading, note, table, tile } from "../shared/widgets";
import { type Bar, barColumn } from "./bars";
import { type Curve, curveChart, type Dimension } from "./curves";
import { madeBy } from "./provenance";
import type { Origin } from "./runs";

interface Term {
  name: string;
  value: number;
  unit: string;
  limits: boolean;
}

interface Size {
  nodes: number;
  gpus: number;
  time_s: number;
  efficiency: number;
  core_hours: number;
  energy_j: number;
  request: { options: string } | null;
}

interface Prediction {
  machine: string;
  subject: string;
  value: number;
  unit: string;
  basis: string;
  measured: number | null;
  time_s: number;
  watts: number;
  energy_j: number;
  terms: Term[];
  notes: string[];
  scaling?: Size[];
  advice?: { nodes: number; request: { options: string } | null; runs: number; budget_core_hours: number } | null;
}

interface Sample {
  at: number;
  value: number;
}

/** The same question at other sizes. */
interface Sweep {
  by: "nodes" | "bytes";
  asked: number | null;
  points: (Sample & { watts: number })[];
  published: (Sample & { fitted: boolean })[];
}

export interface PredictionPage {
  kind: "prediction";
  origin: Origin;
  prediction: Prediction;
  curve: Sweep;
}

const nodes: Dimension = { title: "nodes", unit: "nodes", log: 2 };

function model(points: [number, number][]): Curve {
  return { label: "model", colour: category(0), look: "line", points };
}

function guide(label: string, points: [number, number][]): Curve {
  return { label, colour: "var(--muted)", look: "guide", points };
}

function published({ published: all }: Sweep): Curve[] {
  const pick = (fitted: boolean): [number, number][] =>
    all.filter((one) => one.fitted === fitted).map(({ at, value }) => [at, value]);
  return [
    { label: "published", colour: category(1), look: "dots", points: pick(false) },
    { label: "published, and fitted to", colour: category(1), look: "rings", points: pick(true) },
  ];
}

function benchmarkCharts({ prediction, curve }: PredictionPage): Child {
  const { unit, value } = prediction;
  const x: Dimension = curve.by === "nodes" ? nodes : { title: "message size", unit: "B", log: 2 };
  const values = curve.points.map((point): [number, number] => [point.at, point.value]);
  const first = curve.points.at(0);
  const perfect =
    first && unit !== "s" && curve.by === "nodes"
      ? values.map(([at]): [number, number] => [at, (first.value * at) / first.at])
      : [];
  const asked: Curve = {
    label: "asked for",
    colour: "var(--text)",
    look: "rings",
    points: curve.asked ? [[curve.asked, value]] : [],
  };
  const title = unit === "s" ? "time" : "rate";
  const efficiency = perfect.map(([at, most], place): [number, number] => [at, values[place][1] / most]);
  const rate = curve.by === "bytes" ? values.map(([bytes, seconds]): [number, number] => [bytes, bytes / seconds]) : [];
  return [
    curveChart(unit === "s" ? "Time" : "Rate", x, { title, unit, log: 10 }, [
      guide("perfect scaling", perfect),
      model(values),
      ...published(curve),
      asked,
    ]),
    curveChart("Efficiency", x, { title: "of perfect scaling", unit: "share" }, [model(efficiency)]),
    curveChart("Bandwidth", x, { title: "bandwidth", unit: "B/s" }, [model(rate)]),
    efficiency.length + rate.length === 0 &&
      curveChart("Power", x, { title: "power", unit: "W", log: 10 }, [
        model(curve.points.map(({ at, watts }) => [at, watts])),
      ]),
  ];
}

function applicationCharts({ prediction, curve }: PredictionPage, sizes: Size[]): Child {
  const chart = (title: string, y: Dimension, of: (size: Size) => number, ...more: Curve[]): Child => {
    const points = sizes.map((size): [number, number] => [size.nodes, of(size)]);
    const chosen = points.filter(([at]) => at === prediction.advice?.nodes);
    return curveChart(title, nodes, y, [
      model(points),
      ...more,
      { label: "ask for this", colour: "var(--text)", look: "rings", points: chosen },
    ]);
  };
  const perfect = guide(
    "perfect scaling",
    sizes.map((size) => [size.nodes, size.time_s * size.efficiency]),
  );
  return [
    chart("Time", { title: "time", unit: "s", log: 10 }, (size) => size.time_s, perfect, ...published(curve)),
    chart("Efficiency", { title: "of perfect scaling", unit: "share" }, (size) => size.efficiency),
    chart("Cost of a run", { title: "core-hours", unit: "core-hours" }, (size) => size.core_hours),
    chart("Energy of a run", { title: "energy", unit: "J" }, (size) => size.energy_j),
  ];
}

function sizesCard({ advice }: Prediction, sizes: Size[]): HTMLElement {
  const remark = (size: Size): Child =>
    size.nodes === advice?.nodes ? h("b", "", "ask for this") : !size.request && "more than a job may have";
  const columns: Column<Size>[] = [
    { title: "nodes", kind: "number", cell: (size) => number(size.nodes) },
    { title: "time", kind: "number", cell: (size) => figure(size.time_s, "s") },
    { title: "efficiency", kind: "number", cell: (size) => figure(size.efficiency, "share") },
    { title: "core-hours", kind: "number", cell: (size) => number(size.core_hours) },
    { title: "energy", kind: "number minor", cell: (size) => figure(size.energy_j, "J") },
    { title: "remark", kind: "minor", cell: remark },
  ];
  return card(
    "What to ask for",
    null,
    advice?.request
      ? [
          h("pre", "", `sbatch ${advice.request.options}`),
          h(
            "p",
            "",
            `Apply for ${number(advice.budget_core_hours)} core-hours for ${counted(advice.runs, "run")}, with some to spare.`,
          ),
        ]
      : note("No partition takes such a job from the default account."),
    table(columns, sizes),
  );
}

/** One for each unit. Times and watts add up, and so have bars. */
function termTables(all: Term[]): HTMLElement {
  const quantities: Partial<Record<string, string>> = { s: "time", W: "power" };
  const bars = ({ value, limits }: Term): Bar[] => [{ value, colour: category(Number(limits)) }];
  const tables = [...new Set(all.map(({ unit }) => unit))].map((unit) => {
    const terms = all.filter((term) => term.unit === unit);
    const quantity = quantities[unit];
    const columns: Column<Term>[] = [
      { title: "term", kind: "prose", cell: ({ name, limits }) => [name, limits && h("b", "", " (the limit)")] },
      ...(quantity && terms.length > 1 ? [barColumn(quantity, unit, terms, bars)] : []),
      { title: "value", kind: "number", cell: ({ value }) => figure(value, unit) },
    ];
    return table(columns, terms);
  });
  return h("div", "pair", tables);
}

export function predictionPage(page: PredictionPage): Child {
  const { prediction } = page;
  const { unit, measured, scaling } = prediction;
  return [
    heading(`Prediction for ${prediction.machine}`, prediction.subject),
    h(
      "div",
      "tiles",
      tile("Result", figure(prediction.value, unit), prediction.basis),
      measured !== null && tile("Published", figure(measured, unit)),
      tile("Power", figure(prediction.watts, "W"), "of its nodes, without cooling"),
      tile("Energy", figure(prediction.energy_j, "J"), `in ${figure(prediction.time_s, "s")}`),
    ),
    card("Scaling", null, h("div", "pair", scaling ? applicationCharts(page, scaling) : benchmarkCharts(page))),
    scaling && sizesCard(prediction, scaling),
    card(
      "What it is made of",
      null,
      termTables(prediction.terms),
      prediction.notes.map((text) => note(text)),
    ),
    madeBy(page.origin),
  ];
}
