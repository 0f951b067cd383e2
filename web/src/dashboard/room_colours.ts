import { category, heat } from "../shared/colours";
import type { Child } from "../shared/dom";
import { figure, number } from "../shared/format";
import { nodesOf } from "../shared/node_names";
import { heatKey, key } from "../shared/widgets";
import type { Links, Machine, Nodes } from "./api";

export interface Colouring {
  colour: (node: number) => string;
  keys: Child;
  remark: string;
}

const idle = "var(--idle)";

const conditionColours: Partial<Record<string, string>> = {
  allocated: "var(--blue)",
  mixed: "var(--sky)",
  completing: "var(--green)",
  idle,
  "powered down": "var(--muted)",
  reserved: "var(--pink)",
  maintenance: "var(--pink)",
  draining: "var(--yellow)",
  drained: "var(--orange)",
  down: "var(--text)",
};

export function byState({ conditions, room }: Machine, nodes: Nodes): Colouring {
  const colours = conditions.map((name) => conditionColours[name] ?? idle);
  const counts = conditions.map(() => 0);
  for (const node of room.flatMap(({ racks }) => racks.flatMap((rack) => nodesOf(rack.nodes))))
    ++counts[nodes.conditions[node]];
  return {
    colour: (node) => colours[nodes.conditions[node]],
    keys: conditions.map((name, at) => counts[at] > 0 && key(colours[at], `${number(counts[at])} ${name}`)),
    remark: "A mixed node has jobs, and CPUs to spare.",
  };
}

export function byJob(_: Machine, { jobs }: Nodes): Colouring {
  return {
    colour: (node) => (jobs[node] > 0 ? category(jobs[node]) : idle),
    keys: key(idle, "no job"),
    remark: "The nodes of a job have one colour; colours repeat. A shared node shows the job with the most CPUs.",
  };
}

export function byPower({ types, accounts_energy }: Machine, { watts }: Nodes): Colouring {
  if (!accounts_energy)
    return {
      colour: () => idle,
      keys: null,
      remark: "This machine accounts no energy to its nodes: set power.accounting.",
    };
  const most = Math.max(1, ...types.map(({ most_w }) => most_w));
  return {
    colour: (node) => heat(Math.round((32 * watts[node]) / most) / 32),
    keys: heatKey("power of a node", "0 W", figure(most, "W")),
    remark: "By the model, which takes each CPU and GPU that a job holds to be at the machine's assumed load.",
  };
}

/** Of each node, the load on the busiest link from its switch to another. */
export function uplinkLoads({ fabric }: Machine, links: Links): (number | undefined)[] {
  const loads: (number | undefined)[] = [];
  fabric?.switches.forEach(({ nodes }, at) => {
    for (const node of nodesOf(nodes)) loads[node] = Math.max(loads[node] ?? 0, links.switches[at] / 1000);
  });
  return loads;
}

export function loadAssumption({ pattern }: Machine): string {
  return `The twin sends nothing: this is the load if every job sent a ${pattern} pattern as fast as its nodes can.`;
}

export function byLinkLoad(machine: Machine, loads: (number | undefined)[]): Colouring {
  return {
    colour: (node) => {
      const load = loads[node];
      return load ? heat(Math.ceil(32 * load) / 32) : idle;
    },
    keys: [key(idle, "none"), heatKey("load", "0%", "100% or more")],
    remark: `A node shows the busiest link from its leaf switch. ${loadAssumption(machine)}`,
  };
}
