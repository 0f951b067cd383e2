import { type Child, fill, h, refill } from "../shared/dom";
import { counted, figure, memory, number } from "../shared/format";
import { button, card, choices, type Column, facts, heading, legend, note, table, tile } from "../shared/widgets";
import { ask, type Links, type Nodes, type Overview, type Queue } from "./api";
import { jobTable } from "./job_table";
import { byJob, byLinkLoad, byPower, byState, type Colouring, uplinkLoads } from "./room_colours";
import { RoomPlan } from "./room_plan";
import type { Twin, View } from "./view";

const modes = ["State", "Job", "Power", "Link load"];

function headlines({ cpus, gpus, running, pending, watts, cap_watts }: Overview): Child {
  const use = (name: string, [used, all]: [number, number]): Child =>
    all > 0 && tile(`${name} in use`, figure(used / all, "share"), `${number(used)} of ${number(all)}`);
  return [
    use("CPUs", cpus),
    use("GPUs", gpus),
    tile("Running", number(running), "jobs"),
    tile("Pending", number(pending), "jobs"),
    tile("Power", figure(watts, "W"), cap_watts === null ? "by the model" : `under a cap of ${figure(cap_watts, "W")}`),
  ];
}

const closedColumns: Column<Nodes["closed"][number]>[] = [
  { title: "nodes", kind: "prose", cell: ({ nodes }) => nodes },
  { title: "state", cell: ({ state }) => state },
  { title: "reason", kind: "prose", cell: ({ reason }) => reason },
];

export class RoomView implements View {
  readonly content: Child;
  private readonly tiles = h("div", "tiles");
  private readonly keys = legend();
  private readonly remark = note();
  private readonly details = h("div", "stack");
  private readonly closed = h("div", "stack");
  private readonly plan: RoomPlan;
  private mode = 0;
  private nodes?: Nodes;
  private loads: (number | undefined)[] = [];
  private colouring?: Colouring;
  private place = "";

  constructor(private readonly twin: Twin) {
    const { name, description, room, fabric } = twin.machine;
    const look = {
      colour: (node: number) => this.colouring?.colour(node) ?? "var(--idle)",
      describe: (node: number, place: string) => [h("b", "", twin.names.name(node)), this.facts(node, place)],
      choose: (node: number, place: string) => this.choose(node, place),
    };
    this.plan = new RoomPlan(room, look, 620);
    const control = choices("Colour by", modes.slice(0, fabric ? 4 : 3), (chosen) => {
      this.mode = chosen;
      twin.refresh();
    });
    const main = card("Machine room", control, this.keys, this.plan.element, this.remark);
    this.content = [heading(name, description), this.tiles, main, this.details, this.closed];
  }

  async update(overview: Overview): Promise<void> {
    const { machine, names } = this.twin;
    const { mode } = this;
    const node = this.plan.chosen;
    const [nodes, links, jobs] = await Promise.all([
      ask<Nodes>("nodes"),
      mode === 3 && ask<Links>("links"),
      node >= 0 && ask<Queue>("queue", { show: "running", node: names.name(node) }),
    ]);
    this.nodes = nodes;
    this.loads = links ? uplinkLoads(machine, links) : [];
    this.colouring = links ? byLinkLoad(machine, this.loads) : [byState, byJob, byPower][mode](machine, nodes);
    this.plan.redraw();
    refill(this.tiles, headlines(overview));
    if (mode === 0 || this.remark.dataset.mode !== modes[mode]) fill(this.keys, this.colouring.keys);
    this.remark.dataset.mode = modes[mode];
    refill(
      this.remark,
      `A box is a ${machine.fabric ? "cell, and each column of it a rack" : "group of nodes"}. Click a node for its jobs. `,
      this.colouring.remark,
    );
    refill(this.closed, nodes.closed.length > 0 && card("Out of service", null, table(closedColumns, nodes.closed)));
    const close = button("Close", () => this.choose(-1, ""));
    refill(
      this.details,
      jobs &&
        card(
          names.name(node),
          close,
          this.facts(node, this.place),
          jobs.count > 0 && jobTable(jobs.jobs, overview.time),
        ),
    );
    if (jobs && this.details.dataset.node !== String(node)) this.details.scrollIntoView({ block: "nearest" });
    this.details.dataset.node = String(node);
  }

  private choose(node: number, place: string): void {
    this.plan.chosen = node;
    this.place = place;
    this.twin.refresh();
  }

  private facts(node: number, place: string): Child {
    const { nodes } = this;
    const { types, conditions } = this.twin.machine;
    const type = types.find(({ nodes: [first, end] }) => first <= node && node < end);
    if (!nodes || !type) return null;
    const holds = (ranges: number[]): boolean =>
      ranges.some((first, at) => at % 2 === 0 && first <= node && node < ranges[at + 1]);
    const load = this.loads[node];
    return facts([
      ["place", place],
      ["type", `${type.name}, with ${memory(type.memory_mib)}`],
      ["state", conditions[nodes.conditions[node]]],
      ["reason", nodes.closed.find(({ ranges }) => holds(ranges))?.reason],
      ["job", nodes.jobs[node] > 0 && String(nodes.jobs[node])],
      [
        "in use",
        `${nodes.cpus[node]} of ${counted(type.cpus, "CPU")}${type.gpus > 0 ? `, ${nodes.gpus[node]} of ${counted(type.gpus, "GPU")}` : ""}`,
      ],
      ["power", nodes.watts[node] > 0 && figure(nodes.watts[node], "W")],
      ["busiest uplink", load !== undefined && figure(load, "share")],
    ]);
  }
}
