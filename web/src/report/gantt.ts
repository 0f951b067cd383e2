import type uPlot from "uplot";
import { categories, heat, resolved } from "../shared/colours";
import { type Child, fill, h } from "../shared/dom";
import { counted, duration, number } from "../shared/format";
import { NodeNames } from "../shared/node_names";
import { card, choices, facts, heatKey, key, legend, menu, note } from "../shared/widgets";
import { covers, type GanttRun, readRuns, restColour, restImage } from "./gantt_runs";
import { axis, Plot, type PlotDesign } from "./plot";
import type { Occupancy, Run } from "./runs";
import type { TimeWindow } from "./time_window";
import { leftAxisSize, zooming } from "./zooming";

interface Colouring {
  palette: () => string[];
  pick: (run: GanttRun, position: number) => number;
  keys: Child;
}

const longWait = 2 * 86400;
const waitSteps = 16;

function byJob(): Colouring {
  return { palette: () => categories, pick: (_, position) => position % categories.length, keys: null };
}

/** The groups that hold the most get a colour each. */
function byGroup(runs: GanttRun[], field: "partition" | "qos" | "account" | "state"): Colouring {
  const held = new Map<string, number>();
  for (const run of runs) held.set(run[field], (held.get(run[field]) ?? 0) + run.cpus * (run.end - run.start));
  const named = [...held]
    .sort((a, b) => b[1] - a[1])
    .slice(0, categories.length)
    .map(([name]) => name);
  const palette = [...categories, "var(--muted)"];
  return {
    palette: () => palette,
    pick: (run) => (named.includes(run[field]) ? named.indexOf(run[field]) : categories.length),
    keys: [named.map((name, at) => key(palette[at], name)), held.size > named.length && key("var(--muted)", "others")],
  };
}

function byWait(): Colouring {
  const level = (wait: number): number =>
    Math.log(Math.min(Math.max(wait, 60), longWait) / 60) / Math.log(longWait / 60);
  return {
    palette: () => Array.from({ length: waitSteps + 1 }, (_, step) => heat(step / waitSteps)),
    pick: (run) => Math.round(waitSteps * level(run.start - run.submit)),
    keys: heatKey("wait, on a log scale", "1 min", `${duration(longWait)} or more`),
  };
}

const colourings: [string, (runs: GanttRun[]) => Colouring][] = [
  ["Job", byJob],
  ["Partition", (runs) => byGroup(runs, "partition")],
  ["QOS", (runs) => byGroup(runs, "qos")],
  ["Account", (runs) => byGroup(runs, "account")],
  ["State", (runs) => byGroup(runs, "state")],
  ["Wait", byWait],
];

/** One replay's runs, on its nodes. */
class GanttChart {
  readonly plot = new Plot("Jobs on nodes over time", 460, (width) => this.design(width));
  readonly runs: GanttRun[];
  colouring = byJob();
  private readonly names: NodeNames;
  private readonly rest: HTMLCanvasElement | null;
  private rows: [number, number];
  private selecting = false;

  constructor(
    readonly data: Occupancy,
    private readonly window: TimeWindow,
  ) {
    this.runs = readRuns(data);
    this.names = new NodeNames(data.nodes);
    this.rest = data.rest && restImage(data.rest);
    this.rows = [data.first_node, data.end_node];
    window.watch(() => {
      if (window.isWhole && !this.selecting) this.rows = [data.first_node, data.end_node];
      this.selecting = false;
      if (this.plot.element.isConnected) this.plot.rebuild();
    });
  }

  private design(width: number): PlotDesign {
    const select = (top: number, bottom: number): void => {
      this.rows = [Math.max(Math.floor(top + 1e-6), this.rows[0]), Math.min(Math.ceil(bottom - 1e-6), this.rows[1])];
      this.selecting = true;
    };
    const [top, bottom] = this.rows;
    const stride = Math.ceil((bottom - top) / 12);
    const ticks = Array.from({ length: Math.ceil((bottom - top) / stride) }, (_, at) => top + at * stride + 0.5);
    const { from, to } = this.window;
    const name = (row: number): string => this.names.name(Math.floor(row)).replace(/^.{2,}(.{8})$/, "…$1");
    return {
      data: [
        [from, to],
        [null, null],
      ],
      options: {
        ...zooming(this.window, select),
        series: [{}, {}],
        scales: { x: { time: false, range: [from, to] }, y: { dir: -1, range: [top, bottom] } },
        axes: [
          this.window.axis(true),
          {
            ...axis("node"),
            size: leftAxisSize(width),
            gap: 1,
            grid: { show: false },
            splits: ticks,
            values: ticks.map(name),
          },
        ],
        hooks: { draw: [(plot) => this.draw(plot)] },
      },
      describe: (plot) => this.describe(plot),
    };
  }

  private draw(plot: uPlot): void {
    const { ctx: pen, bbox: box } = plot;
    const { from, to } = this.window;
    const [top, bottom] = this.rows;
    const [perSecond, perNode] = [box.width / (to - from), box.height / (bottom - top)];
    const x = (seconds: number): number => box.left + (seconds - from) * perSecond;
    const y = (node: number): number => box.top + (node - top) * perNode;
    pen.save();
    pen.beginPath();
    pen.rect(box.left, box.top, box.width, box.height);
    pen.clip();
    if (this.rest && this.data.rest) {
      const { start_s, step_s, band } = this.data.rest;
      const { width, height } = this.rest;
      pen.drawImage(this.rest, x(start_s - step_s / 2), y(0), width * step_s * perSecond, height * band * perNode);
    }
    const palette = this.colouring.palette().map(resolved);
    const byColour = palette.map((): GanttRun[] => []);
    this.runs.forEach((run, position) => {
      if (run.end >= from && run.start <= to) byColour[this.colouring.pick(run, position)].push(run);
    });
    const gap = (size: number): number => (size > 5 ? size - 1 : size);
    byColour.forEach((runs, colour) => {
      pen.fillStyle = palette[colour];
      for (const { start, end, blocks } of runs) {
        const left = x(Math.max(start, from));
        const length = Math.max(gap(x(Math.min(end, to)) - left), 0.3);
        for (const block of blocks) {
          const { offset, share } = block;
          const first = Math.max(block.first, top);
          const last = Math.min(block.end, bottom);
          const apart = share < 1 && (perNode >= 3 || last - first === 1);
          if (!apart && last > first) pen.fillRect(left, y(first), length, gap((last - first) * perNode));
          for (let node = first; apart && node < last; ++node)
            pen.fillRect(left, y(node + offset), length, gap(share * perNode));
        }
      }
    });
    pen.restore();
  }

  private describe(plot: uPlot): Child {
    const [when, row] = [plot.posToVal(plot.cursor.left ?? 0, "x"), plot.posToVal(plot.cursor.top ?? 0, "y")];
    if (!(row >= this.rows[0] && row < this.rows[1])) return null;
    const current = this.runs.filter(({ start, end }) => start <= when && when <= end);
    const run = current.find((one) => covers(one, row, true)) ?? current.find((one) => covers(one, row, false));
    const node = this.names.name(Math.floor(row));
    if (!run) return `${node}, ${this.window.text(Math.round(when))}`;
    const nodes = run.blocks.reduce((sum, { first, end }) => sum + end - first, 0);
    const size = [counted(nodes, "node"), counted(run.cpus, "CPU")];
    return [
      h("b", "", `Job ${run.id} on ${node}`),
      facts([
        ["user", run.user],
        ["account", run.account],
        ["partition", run.partition],
        ["QOS", run.qos],
        ["size", size.concat(run.gpus > 0 ? counted(run.gpus, "GPU") : []).join(", ")],
        ["waited", duration(run.start - run.submit)],
        ["started", this.window.text(run.start)],
        ["ran", `${duration(run.end - run.start)}, ${run.state}`],
      ]),
    ];
  }
}

/** Of one of the runs at a time. */
export function gantt(runs: Run[], window: TimeWindow): Child {
  const known = runs.flatMap(({ name, occupancy }) => (occupancy?.runs_in_all ? [{ name, occupancy }] : []));
  if (known.length === 0) return null;
  const charts: (GanttChart | undefined)[] = [];
  const [place, keys, remark] = [h("div"), legend(), note()];
  let [shown, colouring] = [0, 0];
  const update = (): void => {
    const chart = (charts[shown] ??= new GanttChart(known[shown].occupancy, window));
    chart.colouring = colourings[colouring][1](chart.runs);
    fill(place, chart.plot.element);
    chart.plot.rebuild();
    const { rest, runs_in_all } = chart.data;
    fill(keys, chart.colouring.keys, rest && key(restColour, "smaller jobs"));
    fill(
      remark,
      rest &&
        `${number(chart.runs.length)} of ${counted(runs_in_all, "run")}, the larger ones, are drawn one by one. The grey is the others, sampled every ${duration(rest.step_s)}; jobs.csv has every job. `,
      "Drag a box to zoom in on some nodes too.",
    );
  };
  const names = known.map(({ name }) => name);
  const controls = h(
    "div",
    "controls",
    runs.length > 1 &&
      menu("Run", names, (chosen) => {
        shown = chosen;
        update();
      }),
    choices(
      "Colour by",
      colourings.map(([name]) => name),
      (chosen) => {
        colouring = chosen;
        update();
      },
    ),
  );
  return card("Nodes by time", controls, keys, place, remark);
}
