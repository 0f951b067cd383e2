import { type Child, h, refill } from "../shared/dom";
import { counted, number } from "../shared/format";
import { button, card, choices, type Column, heading, note, table } from "../shared/widgets";
import { ask, type Overview, type Queue } from "./api";
import { jobTable } from "./job_table";
import type { Twin, View } from "./view";

const kinds = { all: "Active", pending: "Pending", running: "Running", ended: "Ended in the last day" };

const reasonColumns: Column<Queue["reasons"][number]>[] = [
  { title: "jobs", kind: "number", cell: ({ jobs }) => number(jobs) },
  { title: "each of them", kind: "prose", cell: ({ explanation }) => explanation },
  { title: "Slurm says", kind: "prose minor", cell: ({ reason }) => h("code", "", reason) },
];

export class QueueView implements View {
  readonly content: Child;
  private readonly reasons = h("div", "stack");
  private readonly jobs = h("div");
  private readonly position = note();
  private readonly turns = [button("Previous", () => this.turn(-1)), button("Next", () => this.turn(1))];
  private readonly query = { show: "all", search: "", offset: "0" };
  private shown?: Queue;

  constructor(private readonly twin: Twin) {
    const search = h("input", {
      attributes: { type: "search", placeholder: "id, name, user, account…", "aria-label": "Search the jobs" },
      on: { input: () => this.change({ search: search.value.slice(0, 200) }) },
    });
    const show = choices("Show", Object.values(kinds), (chosen) => this.change({ show: Object.keys(kinds)[chosen] }));
    this.content = [
      heading("Queue", "Pending jobs come first, by their priority."),
      this.reasons,
      card("Jobs", h("div", "controls", search, show), this.jobs, h("div", "controls", this.position, this.turns)),
    ];
  }

  async update({ time }: Overview): Promise<void> {
    const queue = await ask<Queue>("queue", this.query);
    const { count, offset, jobs, reasons } = (this.shown = queue);
    refill(this.reasons, reasons.length > 0 && card("Why jobs wait", null, table(reasonColumns, reasons)));
    refill(this.jobs, count > 0 && jobTable(jobs, time));
    const none = this.query.search ? "No job matches." : "There are none. Submit one with sbatch, in gemello shell.";
    refill(
      this.position,
      count === 0 ? none : `${number(offset + 1)} to ${number(offset + jobs.length)} of ${counted(count, "row")}`,
    );
    this.turns[0].disabled = offset === 0;
    this.turns[1].disabled = offset + jobs.length >= count;
    for (const turn of this.turns) turn.hidden = count <= queue.page_size;
  }

  private turn(pages: number): void {
    if (this.shown) this.change({ offset: String(this.shown.offset + pages * this.shown.page_size) });
  }

  private change(changes: Partial<QueueView["query"]>): void {
    Object.assign(this.query, { offset: "0" }, changes);
    this.twin.refresh();
  }
}
