import { category } from "../shared/colours";
import { type Child, h } from "../shared/dom";
import { counted, duration, figure, number } from "../shared/format";
import { card, type Column, heading, key, legend, tile } from "../shared/widgets";
import { barColumn } from "./bars";
import { gantt } from "./gantt";
import { waitsCard } from "./groups";
import { madeBy, skippedJobs } from "./provenance";
import type { Facet, Run } from "./runs";
import { overTime, windowOf } from "./time_charts";

interface Waits {
  mean_wait_s: number;
  median_wait_s: number;
  p95_wait_s: number;
}

interface Summary extends Waits {
  machine: string;
  policy: string;
  jobs_read: number;
  jobs_run: number;
  makespan_s: number;
  mean_bounded_slowdown: number;
  utilization: number;
  gpu_utilization: number;
  energy_mwh: number;
  facility_mwh: number;
  mean_power_w: number;
  peak_power_w: number;
  recorded?: Waits;
}

interface Group extends Waits {
  name: string;
  jobs: number;
  max_wait_s: number;
}

export interface ReplayPage {
  kind: "replay";
  summary: Summary;
  run: Run;
  epoch: number | null;
  waits: Record<Facet, Group[]>;
  remarks: string[];
}

function headlines(summary: Summary): HTMLElement {
  const { recorded } = summary;
  return h(
    "div",
    "tiles",
    tile("Jobs run", number(summary.jobs_run), `${number(summary.jobs_read - summary.jobs_run)} skipped`),
    tile(
      "Mean wait",
      duration(summary.mean_wait_s),
      recorded ? `recorded: ${duration(recorded.mean_wait_s)}` : `slowdown ${number(summary.mean_bounded_slowdown)}`,
    ),
    tile("Median wait", duration(summary.median_wait_s), `95% within ${duration(summary.p95_wait_s)}`),
    tile(
      "CPUs used",
      figure(summary.utilization, "share"),
      summary.gpu_utilization > 0 && `GPUs ${figure(summary.gpu_utilization, "share")}`,
    ),
    tile("Energy", figure(summary.energy_mwh, "MWh"), `${figure(summary.facility_mwh, "MWh")} with cooling`),
    tile("Peak power", figure(summary.peak_power_w, "W"), `mean ${figure(summary.mean_power_w, "W")}`),
  );
}

function waitColumns(groups: Group[]): Column<Group>[] {
  return [
    barColumn("wait", "s", groups, (group) => [
      { value: group.mean_wait_s, colour: category(0), whisker: [group.median_wait_s, group.p95_wait_s] },
    ]),
    { title: "mean", kind: "number", cell: (group) => duration(group.mean_wait_s) },
    { title: "median", kind: "number minor", cell: (group) => duration(group.median_wait_s) },
    { title: "95%", kind: "number minor", cell: (group) => duration(group.p95_wait_s) },
    { title: "longest", kind: "number minor", cell: (group) => duration(group.max_wait_s) },
  ];
}

export function replayPage({ summary, run, epoch, waits, remarks }: ReplayPage): Child {
  const window = windowOf([run], epoch);
  const keys = legend(
    key(category(0), "mean"),
    h("span", "key", h("i", "whisker"), "from the median to the 95th percentile"),
  );
  return [
    heading(
      `Replay on ${summary.machine}`,
      `${counted(summary.jobs_read, "job")} under the ${summary.policy} policy, over ${duration(summary.makespan_s)} of the machine's time`,
    ),
    headlines(summary),
    summary.jobs_run > 0 && [
      overTime([run], window),
      gantt([run], window),
      waitsCard(waits, waitColumns, keys, "A wait runs from a job's submission to its last start."),
    ],
    skippedJobs([run]),
    remarks.length > 0 && card("Remarks", null, h("ul", "", ...remarks.map((text) => h("li", "", text)))),
    madeBy(run.origin),
  ];
}
