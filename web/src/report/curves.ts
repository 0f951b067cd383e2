import type uPlot from "uplot";
import { resolved } from "../shared/colours";
import { h } from "../shared/dom";
import { axisTitle, figure, multiple, roundStep, tick } from "../shared/format";
import { key, legend } from "../shared/widgets";
import { axis, Plot, type PlotDesign } from "./plot";

export interface Curve {
  label: string;
  colour: string;
  look: "line" | "guide" | "dots" | "rings";
  points: [number, number][];
}

export interface Dimension {
  title: string;
  unit: string;
  /** The base of a log scale. */
  log?: 2 | 10;
}

const decades = Array.from({ length: 34 }, (_, at) => Number(`1e${at - 10}`));

/** Round values in the unit: a few for a wide range, and then more and more. */
function roundValues({ unit, log }: Dimension): number[][] {
  if (log === 2) return [Array.from({ length: 50 }, (_, power) => 2 ** power)];
  const times = (some: number[], factors: number[]): number[] => some.flatMap((one) => factors.map((by) => one * by));
  const finer = [[1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]];
  if (unit !== "s") return finer.map((factors) => times(times(decades, [unit === "J" ? 3600 : 1]), factors));
  const [short, days] = [decades.filter((one) => one <= 10), times(decades.slice(10), [86400])];
  return finer.map((factors) =>
    [
      ...times([...short, 60, 600, 3600], factors).filter((one) => one < 60 || one % 30 === 0),
      36000,
      ...times(days, factors),
    ].filter((one, at, all) => !all.slice(at + 1).some((later) => later < 1.25 * one)),
  );
}

function logTicks(dimension: Dimension, [least, most]: [number, number], room: number): number[] {
  const offers = roundValues(dimension).map((values) => values.filter((one) => one >= least && one <= most));
  const fitting = offers.filter((values) => values.length <= room).at(-1);
  return fitting ?? offers[0].filter((_, at) => at % Math.ceil(offers[0].length / room) === 0);
}

function sizeText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${tick(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** On a log scale each tick has its own multiple of the unit. */
function scaleAndAxis(dimension: Dimension, values: number[], room: number): [uPlot.Scale, uPlot.Axis] {
  const { title, unit, log } = dimension;
  const most = Math.max(...values);
  if (!log) {
    const scale = multiple(unit, most);
    const top = 1.08 * most || scale.size;
    const step = scale.size * roundStep(top / scale.size / Math.max(room, 1));
    const splits = Array.from({ length: Math.floor(top / step) + 1 }, (_, at) => at * step);
    return [
      { time: false, range: [0, top] },
      { ...axis(axisTitle(title, scale)), incrs: [step], splits, values: splits.map((one) => tick(one / scale.size)) },
    ];
  }
  const range: [number, number] = [Math.min(...values) / 1.3, most * 1.3];
  const splits = logTicks(dimension, range, room);
  const text = (value: number): string =>
    unit === "B" ? sizeText(value) : unit === title ? tick(value) : figure(value, unit);
  return [
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- uPlot's enums exist only in its types.
    { time: false, distr: 3, log, range: () => range },
    { ...axis(`${title}, log scale`), splits, filter: (_, ticks) => ticks, values: splits.map(text) },
  ];
}

function design(curves: Curve[], x: Dimension, y: Dimension, width: number): PlotDesign {
  const points = curves.flatMap((curve) => curve.points);
  const xs = [...new Set(points.map(([at]) => at))].sort((a, b) => a - b);
  const [xScale, xAxis] = scaleAndAxis(x, xs, Math.floor(width / (x.log === 2 ? 70 : 105)));
  const [yScale, yAxis] = scaleAndAxis(
    y,
    points.map(([, value]) => value),
    6,
  );
  const columns = curves.map((curve) => xs.map((at) => curve.points.find((point) => point[0] === at)?.[1] ?? null));
  const series = curves.map(({ colour, look }): uPlot.Series => {
    const stroke = resolved(colour);
    const marks = look === "dots" || look === "rings";
    return {
      stroke,
      spanGaps: true,
      width: look === "guide" ? 1 : 2,
      dash: look === "guide" ? [5, 4] : undefined,
      ...(marks && { paths: () => null }),
      points: {
        show: look !== "guide",
        size: marks ? 11 : 6,
        width: 2,
        fill: look === "rings" ? "transparent" : stroke,
      },
    };
  });
  const longest = Math.max(...(yAxis.values as string[]).map((text) => text.length), 3);
  return {
    data: [xs, ...columns],
    options: {
      padding: [10, 20, 0, 0],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      series: [{}, ...series],
      scales: { x: xScale, y: yScale },
      axes: [
        { ...xAxis, size: 28 },
        { ...yAxis, size: 14 + 7 * longest },
      ],
    },
    describe: ({ cursor: { idx: at } }) =>
      typeof at === "number" && [
        h("b", "", x.unit === "B" ? sizeText(xs[at]) : figure(xs[at], x.unit)),
        curves.map(({ colour, label }, which) => {
          const value = columns[which][at];
          return value !== null && h("div", "", key(colour, `${label}: ${figure(value, y.unit)}`));
        }),
      ],
  };
}

/** Points that a log scale has no place for are left out. */
export function curveChart(title: string, x: Dimension, y: Dimension, all: Curve[]): HTMLElement | null {
  const fits = ([across, up]: [number, number]): boolean => (!x.log || across > 0) && (!y.log || up > 0);
  const curves = all
    .map((curve) => ({ ...curve, points: curve.points.filter(fits) }))
    .filter(({ points }) => points.length > 0);
  if (curves.length === 0) return null;
  const keys = curves.map(({ colour, label, look }) =>
    h("span", "key", h("i", { class: look, style: { color: colour } }), label),
  );
  const plot = new Plot(`${y.title} by ${x.title}`, 280, (width) => design(curves, x, y, width));
  return h("div", "curves", h("h3", "", title), plot.element, curves.length > 1 && legend(keys));
}
