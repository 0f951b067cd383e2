import { type Child, h } from "../shared/dom";
import { duration, number } from "../shared/format";
import { type Column, table } from "../shared/widgets";
import type { JobRow } from "./api";
import { link } from "./view";

export function stateBadge(state: string): HTMLElement {
  const kinds: Partial<Record<string, string>> = {
    RUNNING: "active",
    COMPLETING: "active",
    PENDING: "waiting",
    SUSPENDED: "waiting",
    COMPLETED: "done",
    CANCELLED: "",
  };
  return h("span", `badge ${kinds[state] ?? "broken"}`, state.toLowerCase().replaceAll("_", " "));
}

function situation(job: JobRow, now: number): Child {
  if (job.state === "PENDING")
    return [
      job.explanation,
      h("span", "faint", ` (${job.reason}; waited ${duration(Math.max(now - job.submit, 0), 1)})`),
    ];
  const limit = job.time_limit_s === null ? "" : ` of ${duration(job.time_limit_s)}`;
  return job.start === null
    ? "It never started."
    : [`${duration(job.elapsed_s)}${limit} on `, h("span", "faint", shortened(job.nodelist))];
}

function shortened(nodelist: string): string {
  return nodelist.length > 48 ? `${nodelist.slice(0, 46)}…` : nodelist;
}

export function jobTable(jobs: JobRow[], now: number): HTMLElement {
  const columns: Column<JobRow>[] = [
    { title: "job", kind: "name", cell: ({ id, first_id }) => link(`job/${first_id}`, id) },
    { title: "name", kind: "name", cell: ({ name }) => h("span", { attributes: { title: name } }, name) },
    { title: "user", kind: "name minor", cell: ({ user }) => user },
    { title: "partition", kind: "name minor", cell: ({ partition }) => partition },
    { title: "nodes", kind: "number minor", cell: ({ nodes }) => number(nodes) },
    { title: "state", cell: ({ state }) => stateBadge(state) },
    { title: "why it waits, or where it runs", kind: "prose situation", cell: (job) => situation(job, now) },
  ];
  return h("div", "jobs", table(columns, jobs));
}
