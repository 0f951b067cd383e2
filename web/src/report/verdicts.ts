import { type Child, h } from "../shared/dom";
import { change, figure } from "../shared/format";
import type { Metric } from "./runs";

/** The position of the best value; none if they all show alike, or none is better. */
export function bestOf(values: number[], metric: Metric): number | undefined {
  const best = values.reduce((one, other) => (metric.direction > 0 ? Math.max(one, other) : Math.min(one, other)));
  const differ = values.some((value) => figure(value, metric.unit) !== figure(best, metric.unit));
  return differ && metric.direction !== 0 ? values.indexOf(best) : undefined;
}

/** A change, with a word as well as a colour for whether it is welcome. */
export function judged(difference: number, { unit, direction }: Pick<Metric, "unit" | "direction">): Child {
  const text = change(difference, unit);
  if (text === "0") return h("span", "faint", "no change");
  if (direction === 0) return text;
  const better = difference * direction > 0;
  return h("span", better ? "good" : "bad", text, h("span", "minor", better ? " better" : " worse"));
}

/** The metrics that a headline is made of, as far as they are there. */
export function headlineMetrics(metrics: Metric[]): Metric[] {
  const keys = ["mean_wait_s", "p95_wait_s", "mean_bounded_slowdown", "makespan_s", "energy_mwh", "peak_power_w"];
  return metrics.filter(({ key }) => keys.includes(key));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
