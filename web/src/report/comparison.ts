import { category } from "../shared/colours";
import { type Child, fill, h } from "../shared/dom";
import { change, counted, duration, figure, number } from "../shared/format";
import { card, choices, type Column, heading, key, legend, menu, note, table, tile } from "../shared/widgets";
import { barColumn } from "./bars";
import { gantt } from "./gantt";
import { waitsCard } from "./groups";
import { madeBy, skippedJobs } from "./provenance";
import type { Facet, Metric, Origin, Run } from "./runs";
import { overTime, windowOf } from "./time_charts";
import { bestOf, capitalised, headlineMetrics, judged } from "./verdicts";

interface Group {
  name: string;
  jobs: number;
  runs: { mean_wait_s: number; mean_wait_change_s?: number; jobs_sooner?: number; jobs_later?: number }[];
}

interface Mover {
  name: string;
  jobs: number;
  mean_wait_change_s: number;
  total_wait_change_s: number;
}

type Party = "users" | "accounts";

interface Side {
  name: string;
  machine: string;
  /** Each metric's, by its key. */
  figures: Record<string, number>;
  /** Those who gain the most, and then those who lose the most. The first run has none. */
  movers?: Record<Party, { winners: number; losers: number; chief: Mover[] }>;
}

export interface Comparison extends Record<Facet, Group[]> {
  sides: Side[];
  overall: Group;
  same_trace: boolean;
  runs: Run[];
}

export interface ComparisonPage {
  kind: "comparison";
  origin: Origin;
  metrics: Metric[];
  comparison: Comparison;
}

const wait = { unit: "s", direction: -1 };

function runKeys({ sides }: Comparison): HTMLElement {
  return legend(sides.map(({ name }, at) => key(category(at), name)));
}

function headlines({ sides }: Comparison, metrics: Metric[]): HTMLElement {
  const tiles = headlineMetrics(metrics).map((metric) => {
    const values = sides.map(({ figures }) => figures[metric.key]);
    const best = bestOf(values, metric);
    const title = capitalised(metric.title);
    if (best === undefined) return tile(title, figure(values[0], metric.unit), "the same in all");
    // The first run, or else the one that comes nearest to it.
    const gaps = values.map((value, at) => (at === 0 ? Infinity : Math.abs(value - values[0])));
    const rival = best > 0 ? 0 : gaps.indexOf(Math.min(...gaps));
    return tile(title, figure(values[best], metric.unit), [
      h("div", "winner", key(category(best), `${sides[best].name} wins`)),
      `${sides[rival].name}: ${figure(values[rival], metric.unit)}`,
    ]);
  });
  return h("div", "tiles", tiles);
}

function allFigures({ sides }: Comparison, metrics: Metric[]): HTMLElement {
  const columns = sides.flatMap(({ name, figures }, at): Column<Metric>[] => {
    const value = (metric: Metric): Child => {
      const best = bestOf(
        sides.map((side) => side.figures[metric.key]),
        metric,
      );
      return h(best === at ? "b" : "span", "", figure(figures[metric.key], metric.unit));
    };
    const own = { title: key(category(at), name), kind: "number", cell: value };
    const difference = (metric: Metric): Child => judged(figures[metric.key] - sides[0].figures[metric.key], metric);
    return at === 0 ? [own] : [own, { title: "change", kind: "number", cell: difference }];
  });
  const shown = metrics.filter(({ key: name }) => sides.some(({ figures }) => figures[name] !== 0));
  return card(
    "Side by side",
    null,
    table([{ title: "figure", cell: ({ title }: Metric) => title }, ...columns], shown),
    note(
      `Changes are from ${sides[0].name}. The best of a row is bold. Utilisation is not judged, as slower jobs raise it too.`,
    ),
  );
}

function waits(comparison: Comparison): HTMLElement {
  const stacked = (group: Group, text: (side: Group["runs"][number], at: number) => Child): Child =>
    group.runs.map((side, at) => h("div", "line", text(side, at)));
  const columns = (groups: Group[]): Column<Group>[] => [
    barColumn("mean wait", "s", groups, ({ runs }) =>
      runs.map((side, at) => ({ value: side.mean_wait_s, colour: category(at) })),
    ),
    { title: "mean", kind: "number", cell: (group) => stacked(group, (side) => duration(side.mean_wait_s)) },
    {
      title: "change",
      kind: "number minor",
      cell: (group) => stacked(group, (side, at) => at > 0 && judged(side.mean_wait_change_s ?? 0, wait)),
    },
  ];
  return waitsCard(
    comparison,
    columns,
    runKeys(comparison),
    `Of the ${counted(comparison.overall.jobs, "job")} that ran in all of them.`,
  );
}

function movers({ sides, overall }: Comparison): HTMLElement {
  const place = h("div", "stack");
  const parties: Party[] = ["accounts", "users"];
  let [run, party] = [1, parties[0]];
  const update = (): void => {
    const { winners = 0, losers = 0, chief = [] } = sides[run].movers?.[party] ?? {};
    const { jobs_sooner = 0, jobs_later = 0 } = overall.runs[run];
    const noun = party.slice(0, -1);
    const bars = barColumn("change of its jobs' waits, summed", "s", chief, ({ total_wait_change_s: value }) => [
      { value, colour: value < 0 ? "var(--blue)" : "var(--red)" },
    ]);
    const columns: Column<Mover>[] = [
      { title: noun, kind: "name", cell: ({ name }) => name },
      { title: "jobs", kind: "number minor", cell: ({ jobs }) => number(jobs) },
      bars,
      { title: "in all", kind: "number minor", cell: (mover) => change(mover.total_wait_change_s, "s") },
      { title: "each job", kind: "number", cell: (mover) => judged(mover.mean_wait_change_s, wait) },
    ];
    fill(
      place,
      h(
        "p",
        "",
        `In ${sides[run].name}, ${counted(jobs_sooner, "job")} started sooner than in ${sides[0].name}, ${number(jobs_later)} later and ${number(overall.jobs - jobs_sooner - jobs_later)} as before. `,
        `${counted(winners, `${noun} wins`, `${party} win`)} and ${counted(losers, "loses", "lose")}.`,
      ),
      chief.length > 0 && table(columns, chief),
    );
  };
  const others = sides.slice(1).map(({ name }) => name);
  const controls = h(
    "div",
    "controls",
    others.length > 1 &&
      menu("Run to judge", others, (chosen) => {
        run = chosen + 1;
        update();
      }),
    choices("Winners among", ["Accounts", "Users"], (chosen) => {
      party = parties[chosen];
      update();
    }),
  );
  return card("Who wins, who loses", controls, place);
}

/** The runs over each other, and their jobs matched. */
export function overlays(comparison: Comparison): Child {
  const { runs, overall, same_trace } = comparison;
  const window = windowOf(runs, null);
  return [
    overTime(runs, window),
    gantt(runs, window),
    !same_trace && note("These seem to be runs of different traces: jobs of one id have different users."),
    overall.jobs > 0 ? [waits(comparison), runs.length > 1 && movers(comparison)] : note("No job ran in all of them."),
    skippedJobs(runs),
  ];
}

export function comparisonPage({ origin, metrics, comparison }: ComparisonPage): Child {
  const { sides } = comparison;
  const machines = [...new Set(sides.map(({ machine }) => machine))].join(", ");
  return [
    heading(
      sides.length === 2
        ? `${sides[1].name} against ${sides[0].name}`
        : `${sides.length - 1} runs against ${sides[0].name}`,
      `Replays on ${machines}`,
    ),
    headlines(comparison, metrics),
    overlays(comparison),
    allFigures(comparison, metrics),
    madeBy(origin, comparison.runs),
  ];
}
