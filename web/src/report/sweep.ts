import { category } from "../shared/colours";
import { type Child, fill, h } from "../shared/dom";
import { change, counted, figure } from "../shared/format";
import { card, type Column, heading, key, menu, note, tile } from "../shared/widgets";
import { barColumn } from "./bars";
import { type Comparison, overlays } from "./comparison";
import { longTable } from "./groups";
import { madeBy } from "./provenance";
import type { Metric, Origin } from "./runs";
import { bestOf, capitalised, headlineMetrics, judged } from "./verdicts";

/** A mean, and half the width of its 95% confidence interval if there are several seeds. */
type Estimate = [number, number | null];

interface Point {
  name: string;
  /** These two have an item for each metric. */
  levels: Estimate[];
  changes: Estimate[];
  /** Its position among the runs that are overlaid. */
  overlay: number | null;
}

export interface SweepPage {
  kind: "sweep";
  origin: Origin;
  metrics: Metric[];
  seeds: number[];
  points_in_all: number;
  points: Point[];
  comparison: Comparison;
}

function colourOf({ overlay }: Point): string {
  return overlay === null ? "var(--idle)" : category(overlay);
}

function isClear([mean, margin]: Estimate): boolean {
  return margin === null || Math.abs(mean) > margin;
}

function headlines({ points, metrics }: SweepPage): HTMLElement {
  const tiles = headlineMetrics(metrics).map((metric) => {
    const at = metrics.indexOf(metric);
    const best = bestOf(
      points.map(({ levels }) => levels[at][0]),
      metric,
    );
    const point = points[best ?? 0];
    const verdict = [
      h("div", "winner", key(colourOf(point), `${point.name} wins`)),
      best && !isClear(point.changes[at]) ? "within the seeds' noise" : "",
    ];
    return tile(
      capitalised(metric.title),
      figure(point.levels[at][0], metric.unit),
      best === undefined ? "the same in all" : verdict,
    );
  });
  return h("div", "tiles", tiles);
}

function pointColumns(page: SweepPage, metric: Metric, shown: Point[]): Column<Point>[] {
  const at = page.metrics.indexOf(metric);
  const best = bestOf(
    page.points.map(({ levels }) => levels[at][0]),
    metric,
  );
  const margin = ([, size]: Estimate): Child =>
    size !== null && h("span", "faint minor", ` ± ${figure(size, metric.unit)}`);
  const difference = ({ changes }: Point): Child => [
    isClear(changes[at]) ? judged(changes[at][0], metric) : change(changes[at][0], metric.unit),
    margin(changes[at]),
  ];
  return [
    {
      title: "settings",
      kind: "prose",
      cell: (point) => h(point === page.points[best ?? -1] ? "b" : "span", "", point.name),
    },
    barColumn(metric.title, metric.unit, shown, (point) => {
      const [value, size] = point.levels[at];
      return [
        {
          value,
          colour: colourOf(point),
          whisker: size === null ? undefined : [Math.max(value - size, 0), value + size],
        },
      ];
    }),
    { title: "mean", kind: "number", cell: ({ levels }) => [figure(levels[at][0], metric.unit), margin(levels[at])] },
    { title: "change", kind: "number minor", cell: (point) => point !== page.points[0] && difference(point) },
  ];
}

function grid(page: SweepPage): HTMLElement {
  const { points, metrics, seeds } = page;
  const offered = metrics.filter((_, at) => at === 0 || points.some(({ levels }) => levels[at][0] !== 0));
  const place = h("div");
  const control = menu(
    "Figure",
    offered.map(({ title }) => title),
    (chosen) =>
      fill(
        place,
        longTable((shown) => pointColumns(page, offered[chosen], shown), points),
      ),
  );
  return card(
    "Every point",
    control,
    place,
    note(
      seeds.length > 1
        ? "Lines and ± are 95% confidence intervals. A change is from the first row, seed by seed, and is judged only if its interval leaves out 0. "
        : "A change is from the first row. With --seeds N there are confidence intervals. ",
      points.length < page.points_in_all &&
        `These are the first point and the ${counted(points.length - 1, "other")} with the least mean wait; sweep.csv has all.`,
    ),
  );
}

export function sweepPage(page: SweepPage): Child {
  const { comparison, seeds, points_in_all } = page;
  const overlaid = comparison.runs.length;
  const which =
    overlaid < points_in_all
      ? `the first point, and of the ${overlaid - 1} others with the least mean wait`
      : "each point";
  return [
    heading(
      `Sweep on ${comparison.sides[0].machine}`,
      `${counted(points_in_all, "point")}, each with ${counted(seeds.length, "seed")}`,
    ),
    headlines(page),
    grid(page),
    note(`What follows is seed ${seeds[0]} of ${which}.`),
    overlays(comparison),
    madeBy(page.origin, comparison.runs),
  ];
}
