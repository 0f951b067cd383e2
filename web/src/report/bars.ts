import { h } from "../shared/dom";
import { axisTitle, multiple, roundStep, tick } from "../shared/format";
import type { Column } from "../shared/widgets";

/** A bar from 0, with a line beside it for a range. */
export interface Bar {
  value: number;
  colour: string;
  whisker?: [number, number];
}

/** A table's column of bars, under one axis. */
export function barColumn<Row>(title: string, unit: string, rows: Row[], barsOf: (row: Row) => Bar[]): Column<Row> {
  const values = rows.flatMap(barsOf).flatMap(({ value, whisker }) => [value, ...(whisker ?? [])]);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const scale = multiple(unit, Math.max(most, -least));
  const step = roundStep((most - least) / scale.size / 4 || 1);
  const first = Math.floor(least / scale.size / step);
  const last = Math.max(Math.ceil(most / scale.size / step), first + 1);
  const share = (value: number): number => (value / scale.size / step - first) / (last - first);
  const span = (from: number, to: number): Record<string, string> => ({
    left: `${100 * share(Math.min(from, to))}%`,
    width: `${100 * Math.abs(share(to) - share(from))}%`,
  });
  const ticks = Array.from({ length: last - first + 1 }, (_, at) =>
    h("span", { style: { left: `${(100 * at) / (last - first)}%` } }, tick((first + at) * step).replace("-", "−")),
  );
  const draw = ({ value, colour, whisker }: Bar): HTMLElement =>
    h(
      "div",
      "track",
      h("i", { class: "fill", style: { ...span(0, value), background: colour } }),
      whisker && h("i", { class: "whisker", style: span(...whisker) }),
    );
  return {
    kind: "bars",
    title: [h("div", "", axisTitle(title, scale)), h("div", "ticks", ticks)],
    cell: (row) => h("div", { class: "tracks", style: { "--steps": String(last - first) } }, barsOf(row).map(draw)),
  };
}
