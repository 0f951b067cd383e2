import type { Fabric } from "../shared/fabric_graph";
import type { NodeRanges } from "../shared/node_names";

export interface NodeType {
  name: string;
  nodes: NodeRanges;
  cpus: number;
  gpus: number;
  memory_mib: number;
  most_w: number;
}

export interface Rack {
  name: string;
  nodes: NodeRanges;
}

/** What changes only with the machine file. */
export interface Machine {
  id: string;
  name: string;
  description: string;
  nodes: string;
  types: NodeType[];
  room: { name: string; racks: Rack[] }[];
  fabric: Fabric | null;
  pattern: string;
  accounts_energy: boolean;
  conditions: string[];
}

export interface Overview {
  machine_id: string;
  time: number;
  speed: number;
  running: number;
  pending: number;
  watts: number;
  cap_watts: number | null;
  cpus: [used: number, all: number];
  gpus: [used: number, all: number];
}

/** Each list has an item for each node. */
export interface Nodes {
  /** A position in `Machine.conditions`. */
  conditions: number[];
  /** The one with the most CPUs there, or 0. */
  jobs: number[];
  cpus: number[];
  gpus: number[];
  watts: number[];
  closed: { nodes: string; ranges: NodeRanges; state: string; reason: string }[];
}

/** In thousandths of a link's rate. */
export interface Links {
  edges: number[];
  /** Of each switch, its busiest link to another. */
  switches: number[];
  jobs: { id: string; name: string; nodes: number; ranges: NodeRanges }[];
}

export interface JobRow {
  id: string;
  /** The id to ask for. It differs for the waiting tasks of an array. */
  first_id: string;
  name: string;
  user: string;
  account: string;
  partition: string;
  qos: string;
  state: string;
  nodes: number;
  cpus: number;
  gpus: number;
  submit: number;
  start: number | null;
  end: number | null;
  elapsed_s: number;
  time_limit_s: number | null;
  nodelist: string;
  reason: string;
  explanation: string;
}

export interface Queue {
  count: number;
  offset: number;
  page_size: number;
  jobs: JobRow[];
  reasons: { reason: string; explanation: string; jobs: number }[];
}

/** A script, or the end of an output file. */
export interface Excerpt {
  title: string;
  text: string;
  remark: string;
}

export interface Job extends JobRow {
  priority: number;
  expected_start: number | null;
  exit_code: string;
  directory: string;
  memory_mib: number;
  ranges: NodeRanges;
  holdings: { nodes: string; tasks: number; cpus: number; cpu_ids: string; gpus: string; memory_mib: number }[];
  steps: { id: string; name: string; state: string; elapsed_s: number }[];
  steps_in_all: number;
  cost: { core_hours: number; per_hour: number; at_limit: number | null; energy_j: number };
  script: Excerpt;
  outputs: Excerpt[];
}

export interface Finding {
  code: string;
  severity: string;
  line: number;
  message: string;
  fix: string;
  details: string[];
}

export interface Verdict {
  verdict: string;
  findings: Finding[];
  allocation: {
    partition: string;
    qos: string;
    account: string;
    nodes: number;
    cpus: number;
    gpus: number;
    memory_mib: number;
    time_limit_s: number | null;
  } | null;
  cost: { core_hours: number | null; core_hours_per_hour: number } | null;
  /** The script with its safe fixes, if it has any. */
  fixed: string | null;
}

/** What the server could not do, in its words, or that it cannot be had at all. */
export class Failure extends Error {}

const token = new URLSearchParams(location.search).get("token") ?? "";

export async function ask<Answer>(path: string, query: Record<string, string> = {}, body?: string): Promise<Answer> {
  const url = `/api/${path}?${new URLSearchParams(query).toString()}`;
  const request = { method: body === undefined ? "GET" : "POST", body, headers: { Authorization: `Bearer ${token}` } };
  const response = await fetch(url, request).catch(() => {
    throw new Failure("gemello serve does not answer. If you started it again, open the address that it printed.");
  });
  if (!response.ok) throw new Failure(await response.text());
  const answer = (await response.json()) as Answer & { error?: string };
  if (answer.error !== undefined) throw new Failure(answer.error);
  return answer;
}
