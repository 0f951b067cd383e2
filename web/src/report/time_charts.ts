import uPlot from "uplot";
import { category, resolved } from "../shared/colours";
import { fill, h } from "../shared/dom";
import { axisTitle, duration, figure, multiple, tick } from "../shared/format";
import { card, choices, key, legend, note } from "../shared/widgets";
import { axis, Plot, type PlotDesign } from "./plot";
import { resample } from "./resample";
import type { Course, Run } from "./runs";
import { roundSteps, TimeWindow } from "./time_window";
import { leftAxisSize, zooming } from "./zooming";

interface Line {
  label: string;
  colour: string;
  course: Course;
  values: number[];
  how: "mean" | "most";
  look: "line" | "area" | "thin" | "limit";
}

/** None if the run lacks the column, or it is 0 throughout and not `always` shown. */
function line(
  course: Course | null,
  column: string,
  traits: Partial<Line> & { label: string; colour: string },
  always = false,
): Line[] {
  const values = course?.columns[column];
  if (!course || !values || !(always || values.some((value) => value > 0))) return [];
  return [{ course, values, how: "mean", look: "line", ...traits }];
}

class TimeChart {
  readonly element: HTMLElement;
  private readonly title = h("div", "controls");
  private readonly keys = legend();
  private readonly plot: Plot;
  private lines: Line[] = [];

  constructor(
    private readonly window: TimeWindow,
    private readonly traits: { title: string; quantity: string; unit: string; last?: boolean },
    private readonly onStep?: (seconds: number) => void,
  ) {
    this.plot = new Plot(`${traits.title} over time`, traits.last ? 180 : 160, (width) => this.design(width));
    this.title.append(h("h3", "", traits.title));
    this.element = h("div", "", h("div", "card-top", this.title, this.keys), this.plot.element);
    window.watch(() => this.plot.rebuild());
  }

  show(lines: Line[]): void {
    this.lines = lines;
    fill(this.keys, ...lines.map(({ colour, label, look }) => key(look === "limit" ? dashes(colour) : colour, label)));
    this.plot.rebuild();
  }

  /** One set of lines at a time. */
  offer(name: string, sets: Record<string, Line[]>): void {
    this.title.append(choices(name, Object.keys(sets), (chosen) => this.show(Object.values(sets)[chosen])));
  }

  private design(width: number): PlotDesign {
    const { lines, window } = this;
    const { quantity, unit, last = false } = this.traits;
    const finest = Math.max(1, ...lines.map(({ course }) => course.step_s));
    const wanted = Math.max(finest, (2.5 * (window.to - window.from)) / width);
    const step = roundSteps.find((one) => one >= wanted) ?? wanted;
    const start = lines.at(0)?.course.start_s ?? 0;
    const first = start + Math.floor((window.from - start) / step) * step;
    const edges = Array.from({ length: Math.ceil((window.to - first) / step) + 1 }, (_, at) => first + at * step);
    const columns = lines.map(({ course, values, how, look }) =>
      resample(course, values, edges, how).map((value) => (look === "limit" && value === 0 ? null : value)),
    );
    const most = unit === "share" ? 1 : 1.08 * Math.max(0, ...columns.flat().map(Number)) || 1;
    const scale = multiple(unit, most);
    this.onStep?.(step);
    // Few spans are steps from edge to edge; many are a line through their middles.
    const stepped = edges.length * 8 < width;
    const times = stepped ? edges : edges.slice(1).map((edge) => edge - step / 2);
    const scaled = columns.map((values) =>
      (stepped ? [...values, values[values.length - 1]] : values).map((value) => value && value / scale.size),
    );
    const series = lines.map(({ colour, look }): uPlot.Series => ({
      stroke: resolved(colour),
      fill: look === "area" ? `${resolved(colour)}26` : undefined,
      width: look === "thin" ? 1 : 1.6,
      dash: look === "limit" ? [6, 4] : undefined,
      points: { show: false },
      paths: stepped ? uPlot.paths.stepped?.({ align: 1 }) : uPlot.paths.linear?.(),
    }));
    return {
      data: [times, ...scaled],
      options: {
        ...zooming(window),
        series: [{}, ...series],
        scales: { x: { time: false, range: [window.from, window.to] }, y: { range: [0, most / scale.size] } },
        axes: [
          window.axis(last),
          { ...axis(axisTitle(quantity, scale)), size: leftAxisSize(width), values: (_, ticks) => ticks.map(tick) },
        ],
      },
      describe: (plot) => {
        const at = Math.floor((plot.posToVal(plot.cursor.left ?? 0, "x") - first) / step);
        const rows = lines.map(({ colour, label }, which) => {
          const value = columns[which].at(at);
          return typeof value === "number" && h("div", "", key(colour, `${label}: ${figure(value, unit)}`));
        });
        return [h("b", "", `${duration(step)} from ${window.text(Math.max(first + at * step, 0))}`), rows];
      },
    };
  }
}

function dashes(colour: string): string {
  return `linear-gradient(to right, ${colour} 40%, transparent 40% 60%, ${colour} 60%) center / 100% 2px no-repeat`;
}

export function windowOf(runs: Run[], epoch: number | null): TimeWindow {
  const courses = runs.flatMap(({ load, power }) => [load, power]).filter((course) => course !== null);
  const first = courses.length > 0 ? Math.min(...courses.map((course) => course.start_s)) : 0;
  return new TimeWindow(first, Math.max(first, ...courses.map((course) => course.end_s)), epoch);
}

/** Utilisation, queue depth and power: of one run in detail, or of several over each other. */
export function overTime(runs: Run[], window: TimeWindow): HTMLElement {
  const method = note();
  const explain = (step: number): void =>
    fill(
      method,
      `Means over ${duration(step)}. Drag across a chart to zoom them all; double-click to zoom out. Power is by the model, without cooling.`,
    );
  const use = new TimeChart(window, { title: "Utilisation", quantity: "in use", unit: "share" }, explain);
  const queue = new TimeChart(window, { title: "Queue depth", quantity: "jobs", unit: "count" });
  const power = new TimeChart(window, { title: "Power", quantity: "power", unit: "W", last: true });
  const [blue, orange] = [category(0), category(1)];
  const each = (file: "load" | "power", column: string, label: string): Line[] =>
    runs.flatMap((run, at) =>
      line(
        run[file],
        column,
        runs.length > 1 ? { label: run.name, colour: category(at) } : { label, colour: blue, look: "area" },
        true,
      ),
    );
  queue.offer("Jobs", { Pending: each("load", "pending", "pending"), Running: each("load", "running", "running") });
  const [cpus, gpus] = [each("load", "utilization", "CPUs"), each("load", "gpu_utilization", "GPUs")];
  const hasGpus = gpus.some(({ values }) => values.some((value) => value > 0));
  if (runs.length === 1)
    use.show([...cpus, ...line(runs[0].load, "gpu_utilization", { label: "GPUs", colour: orange })]);
  else use.offer("Utilisation of", { CPUs: cpus, ...(hasGpus && { GPUs: gpus }) });
  const caps = runs.flatMap(({ power: drawn, name }, at) => {
    const own =
      runs.length > 1 ? { label: `cap of ${name}`, colour: category(at) } : { label: "cap", colour: "var(--text)" };
    return line(drawn, "cap_w", { ...own, how: "most", look: "limit" });
  });
  const peak = line(runs[0].power, "peak_w", { label: "peak", colour: orange, how: "most", look: "thin" });
  power.show([...each("power", "power_w", "mean"), ...(runs.length === 1 ? peak : []), ...caps]);
  return card("Over time", window.controls(), use.element, queue.element, power.element, method);
}
