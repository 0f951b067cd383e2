import { type Child, fill, h, refill } from "../shared/dom";
import { counted, duration, figure, localTime, memory, number } from "../shared/format";
import { nodesOf } from "../shared/node_names";
import { card, type Column, facts, heading, key, legend, note, table, tile } from "../shared/widgets";
import { ask, type Excerpt, type Job, type Overview } from "./api";
import { stateBadge } from "./job_table";
import { RoomPlan } from "./room_plan";
import { link, type Twin, type View } from "./view";

function headlines(job: Job, now: number): Child {
  const { cost, time_limit_s: limit } = job;
  return [
    tile("Waited", duration(Math.max((job.start ?? job.end ?? now) - job.submit, 0))),
    tile("Ran", duration(job.elapsed_s), limit === null ? "no limit" : `of ${duration(limit)}`),
    tile("Size", counted(job.nodes, "node"), [
      counted(job.cpus, "CPU"),
      job.gpus > 0 && `, ${counted(job.gpus, "GPU")}`,
    ]),
    tile(
      "Cost in core-hours",
      number(cost.core_hours),
      cost.at_limit === null ? `${number(cost.per_hour)} an hour` : `${number(cost.at_limit)} at its time limit`,
    ),
    cost.energy_j > 0 && tile("Energy", figure(cost.energy_j, "J"), "by the model"),
  ];
}

function particulars(job: Job): HTMLElement {
  const time = (seconds: number | null): Child => seconds !== null && localTime(seconds);
  return facts([
    ["user", job.user],
    ["account", job.account],
    ["partition", job.partition],
    ["QOS", job.qos],
    ["priority", job.state === "PENDING" && number(job.priority)],
    ["memory", job.memory_mib > 0 && memory(job.memory_mib)],
    ["submitted", time(job.submit)],
    ["expected to start", time(job.expected_start)],
    ["started", time(job.start)],
    ["ended", time(job.end)],
    ["exit code and signal", job.end !== null && job.exit_code],
    ["folder", job.directory],
  ]);
}

const holdingColumns: Column<Job["holdings"][number]>[] = [
  { title: "on each of", kind: "prose", cell: ({ nodes }) => nodes },
  { title: "tasks", cell: ({ tasks }) => number(tasks) },
  { title: "CPUs", cell: ({ cpus, cpu_ids }) => [number(cpus), cpu_ids && h("span", "faint minor", ` (${cpu_ids})`)] },
  { title: "GPU numbers", cell: ({ gpus }) => gpus || "-" },
  { title: "memory", kind: "number minor", cell: ({ memory_mib }) => memory(memory_mib) },
];

const stepColumns: Column<Job["steps"][number]>[] = [
  { title: "step", cell: ({ id }) => id },
  { title: "name", kind: "name", cell: ({ name }) => name },
  { title: "state", cell: ({ state }) => stateBadge(state) },
  { title: "ran", kind: "number", cell: ({ elapsed_s }) => duration(elapsed_s) },
];

/** It follows the end of a text that grows, unless the reader has scrolled away from there. */
class ExcerptCard {
  private readonly text = h("pre", "excerpt");
  private readonly remark = note();
  private readonly title = h("code", "faint");
  readonly element: HTMLElement;

  constructor(
    name: string,
    private readonly follows: boolean,
  ) {
    this.element = card(name, this.title, this.text, this.remark);
  }

  show(excerpt: Excerpt | undefined): void {
    this.element.hidden = !excerpt;
    if (!excerpt) return;
    const { text } = this;
    const atEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 4;
    text.hidden = !excerpt.text;
    refill(text, excerpt.text);
    refill(this.title, excerpt.title);
    refill(this.remark, excerpt.remark);
    if (this.follows && atEnd) text.scrollTop = text.scrollHeight;
  }
}

export class JobView implements View {
  readonly content: Child;
  private readonly top = h("div", "stack");
  private readonly about = h("div", "stack");
  private readonly placement = h("div", "stack");
  private readonly holdings = h("div");
  private readonly script = new ExcerptCard("Script", false);
  private readonly outputs = [new ExcerptCard("Output", true), new ExcerptCard("Errors", true)];
  private placed = "";

  constructor(
    private readonly twin: Twin,
    private readonly id: string,
  ) {
    const excerpts = [this.script, ...this.outputs];
    for (const excerpt of excerpts) excerpt.show(undefined);
    this.content = [
      this.top,
      h("div", "pair", this.about, this.script.element),
      this.outputs.map(({ element }) => element),
      this.placement,
    ];
  }

  async update({ time }: Overview): Promise<void> {
    const job = await ask<Job>("job", { id: this.id });
    const why = job.explanation && [" ", job.explanation, h("span", "faint", ` (${job.reason})`)];
    refill(
      this.top,
      heading(`Job ${job.id}: ${job.name}`, stateBadge(job.state), why),
      h("div", "tiles", headlines(job, time)),
    );
    refill(
      this.about,
      card(
        "Details",
        null,
        particulars(job),
        job.steps.length > 0 && table(stepColumns, job.steps),
        job.steps_in_all > job.steps.length && note(`The last of ${counted(job.steps_in_all, "step")}; sacct has all.`),
      ),
    );
    this.script.show(job.script);
    this.outputs.forEach((output, at) => output.show(job.outputs.at(at)));
    refill(this.holdings, table(holdingColumns, job.holdings));
    const placed = `${job.state} ${job.ranges.join()}`;
    if (placed !== this.placed) fill(this.placement, job.ranges.length > 0 && this.placementCard(job));
    this.placed = placed;
  }

  private placementCard(job: Job): HTMLElement {
    const { machine, names } = this.twin;
    const own = new Set(nodesOf(job.ranges));
    const holds = (nodes: number[]): boolean => nodesOf(nodes).some((node) => own.has(node));
    const cells = machine.room.filter(({ racks }) => racks.some(({ nodes }) => holds(nodes)));
    const leaves = machine.fabric?.switches.filter(({ nodes }) => holds(nodes)).length ?? 0;
    const look = {
      colour: (node: number) => (own.has(node) ? "var(--blue)" : "var(--idle)"),
      describe: (node: number, place: string) => `${names.name(node)}, ${place}`,
    };
    const routes = leaves > 1 && job.state === "RUNNING" && link(`fabric/${job.first_id}`, "Its routes on the fabric");
    const spread =
      leaves > 0 ? `, on ${counted(leaves, "leaf switch", "leaf switches")} in ${counted(cells.length, "cell")}` : "";
    return card(
      "Placement",
      routes,
      legend(key("var(--blue)", `its ${counted(own.size, "node")}${spread}`)),
      new RoomPlan(cells, look, cells.length > 6 ? 400 : 170).element,
      this.holdings,
    );
  }
}
