/** Figures over spans of one length; the last may be shorter. A cap of 0 is none. */
export interface Course {
  start_s: number;
  step_s: number;
  end_s: number;
  columns: Partial<Record<string, number[]>>;
}

/** The runs that a replay had, as far as they are drawn one by one, and what is known of the others. */
export interface Occupancy {
  nodes: string;
  first_node: number;
  end_node: number;
  runs_in_all: number;
  /** Of each run: id, user, account, partition, QOS and state, with a tab after each. */
  texts: string;
  /**
   * Of each run: submit, start, end, CPUs, GPUs and a count of blocks. Then of each block: its first node, how many it
   * has, and the thousandths of each that it leaves.
   */
  numbers: number[];
  /** At each `step_s`, how much of each `band` of nodes the others hold: a letter from `a` up, of `levels`. */
  rest: { start_s: number; step_s: number; band: number; levels: number; rows: string[] } | null;
}

export interface Skipped {
  reason: string;
  jobs: number;
  meaning: string;
  example: string;
}

export interface Origin {
  command: string;
  settings: [string, string][];
}

/** What the pages show of one replay. */
export interface Run {
  name: string;
  load: Course | null;
  power: Course | null;
  occupancy: Occupancy | null;
  skipped: Skipped[];
  origin: Origin | null;
}

export interface Metric {
  key: string;
  title: string;
  unit: string;
  /** 1 if more is better, -1 if less is, and 0 if that cannot be said. */
  direction: number;
}

export const facets = ["partitions", "qos", "sizes", "accounts"] as const;
export const facetTitles = ["Partition", "QOS", "Size", "Account"];
export type Facet = (typeof facets)[number];
