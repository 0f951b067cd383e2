import { category } from "../shared/colours";
import { type Child, h } from "../shared/dom";
import { counted, ranges } from "../shared/format";
import { card, type Column, heading, legend, note } from "../shared/widgets";
import { longTable } from "./groups";
import { madeBy } from "./provenance";
import type { Origin } from "./runs";

interface Task {
  rank: number;
  cpus: number[];
  sockets: number[];
  numa_domains: number[];
  gpus: number[];
  nic: number | null;
  errors?: string[];
}

/** A node, which stands for all on which the tasks are placed alike. */
interface PlacedNode {
  name: string;
  alike: string;
  alike_count: number;
  threads_per_core: number;
  /** These two have an item for each CPU. */
  cpu_sockets: number[];
  cpu_domains: number[];
  job_cpus: number[];
  step_gpus: number[];
  gpu_domains: number[];
  nic_domains: number[];
  tasks: Task[];
}

export interface PlacementPage {
  kind: "placement";
  origin: Origin;
  placement: {
    machine: string;
    partition: string;
    task_count: number;
    node_count: number;
    nodes: PlacedNode[];
    remark: string;
  };
}

/** A CPU or a device, with the tasks that have it. */
function part(node: PlacedNode, kind: string, name: string, users: number[], isJobs: boolean): HTMLElement {
  const ranks = ranges(users.map((local) => node.tasks[local].rank));
  const state = users.length === 1 ? "own" : users.length > 1 ? "shared" : isJobs ? "spare" : "foreign";
  const noun = users.length > 1 ? "ranks" : "rank";
  const title = `${name}: ${users.length > 0 ? `${noun} ${ranks}` : "no rank"}`;
  const shown = users.length === 1 || (users.length > 1 && kind === "device") ? ranks : users.length > 1 ? "∗" : "";
  return h(
    "div",
    { class: `part ${kind} ${state}`, attributes: { title }, style: { "--own": category(users[0] ?? 0) } },
    h("small", "", kind === "cpu" ? name.slice(4) : name),
    h("b", "", shown && kind === "device" ? `${noun} ${shown}` : shown),
  );
}

function usersOf(node: PlacedNode, parts: (task: Task) => number[]): (number[] | undefined)[] {
  const users: (number[] | undefined)[] = [];
  node.tasks.forEach((task, local) => {
    for (const one of parts(task)) (users[one] ??= []).push(local);
  });
  return users;
}

function diagram(node: PlacedNode): HTMLElement {
  const cpuUsers = usersOf(node, (task) => task.cpus);
  const gpuUsers = usersOf(node, (task) => task.gpus);
  const nicUsers = usersOf(node, (task) => (task.nic === null ? [] : [task.nic]));
  const held = new Set(node.job_cpus);
  const all = node.cpu_domains.map((_, cpu) => cpu);
  const devices = (name: string, domains: number[], users: (number[] | undefined)[], domain: number): Child =>
    domains.map(
      (own, device) =>
        own === domain &&
        part(
          node,
          "device",
          `${name} ${device}`,
          users[device] ?? [],
          name === "NIC" || node.step_gpus.includes(device),
        ),
    );
  const domainBox = (socket: number, domain: number): HTMLElement => {
    const cpus = all.filter((cpu) => node.cpu_sockets[cpu] === socket && node.cpu_domains[cpu] === domain);
    const cores = cpus
      .filter((cpu) => cpu % node.threads_per_core === 0)
      .map((first) =>
        h(
          "div",
          "core",
          ...all
            .slice(first, first + node.threads_per_core)
            .map((cpu) => part(node, "cpu", `CPU ${cpu}`, cpuUsers[cpu] ?? [], held.has(cpu))),
        ),
      );
    const isFirst = node.cpu_domains.indexOf(domain) === cpus[0];
    return h(
      "div",
      "domain",
      h("div", "label", `NUMA domain ${domain}`),
      h("div", "parts", cores),
      isFirst &&
        h(
          "div",
          "parts",
          devices("GPU", node.gpu_domains, gpuUsers, domain),
          devices("NIC", node.nic_domains, nicUsers, domain),
        ),
    );
  };
  const sockets = [...new Set(node.cpu_sockets)].map((socket) => {
    const domains = new Set(node.cpu_domains.filter((_, cpu) => node.cpu_sockets[cpu] === socket));
    return h(
      "div",
      "socket",
      h("h3", "", `Socket ${socket}`),
      h("div", "domains", ...[...domains].map((domain) => domainBox(socket, domain))),
    );
  });
  return h("div", "stack", sockets);
}

const taskColumns: Column<Task>[] = [
  { title: "rank", cell: ({ rank }) => String(rank) },
  { title: "CPUs", cell: ({ cpus }) => ranges(cpus) },
  { title: "socket", cell: ({ sockets }) => ranges(sockets) },
  { title: "NUMA", cell: ({ numa_domains }) => ranges(numa_domains) },
  { title: "GPUs", cell: ({ gpus, errors }) => [ranges(gpus), errors?.map((text) => h("div", "bad", text))] },
  { title: "NIC", cell: ({ nic }) => (nic === null ? "-" : String(nic)) },
];

export function placementPage({ origin, placement }: PlacementPage): Child {
  const meanings = {
    own: "one rank's, in bold below the CPU's number",
    shared: "several ranks'",
    spare: "the job's, but no rank's",
    foreign: "not the job's",
  };
  const keys = (): HTMLElement =>
    legend(Object.entries(meanings).map(([state, text]) => h("span", "key", h("i", `part ${state}`), text)));
  return [
    heading(
      `${counted(placement.task_count, "task")} on ${counted(placement.node_count, "node")}`,
      `${placement.machine}, partition ${placement.partition}`,
    ),
    placement.remark && note(placement.remark),
    placement.nodes.map((node) =>
      card(
        node.name,
        keys(),
        diagram(node),
        node.alike_count > 0 &&
          note(`Placed alike, with other ranks: ${node.alike} (${counted(node.alike_count, "node")}).`),
        longTable(() => taskColumns, node.tasks),
      ),
    ),
    madeBy(origin),
  ];
}
