import { type Child, h } from "../shared/dom";
import { number } from "../shared/format";
import { card, type Column, facts, note, table } from "../shared/widgets";
import type { Origin, Run, Skipped } from "./runs";

export function skippedJobs(runs: Run[]): HTMLElement {
  const reasons = [...new Map(runs.flatMap(({ skipped }) => skipped).map((one) => [one.reason, one])).values()];
  if (reasons.length === 0) return card("Skipped jobs", null, note("None: every job of the trace ran."));
  const counts = runs.map(({ name, skipped }): Column<Skipped> => ({
    title: runs.length > 1 ? name : "jobs",
    kind: "number",
    cell: ({ reason }) => number(skipped.find((one) => one.reason === reason)?.jobs ?? 0),
  }));
  const why = ({ meaning, example }: Skipped): Child => [meaning, example && note(`For example, ${example}`)];
  const columns: Column<Skipped>[] = [
    { title: "reason", cell: ({ reason }) => h("code", "", reason) },
    ...counts,
    { title: "why", kind: "prose", cell: why },
  ];
  return card(
    "Skipped jobs",
    null,
    table(
      columns,
      reasons.sort((a, b) => b.jobs - a.jobs),
    ),
  );
}

function described({ command, settings }: Origin): Child {
  return [h("pre", "", command), facts(settings)];
}

/** The command and settings of a page, and of the runs that it compares. */
export function madeBy(origin: Origin | null, runs: Run[] = []): HTMLElement {
  const each = runs.map((run) => [
    h("h3", "", run.name),
    run.origin ? h("pre", "", run.origin.command) : note("Its folder does not have its settings."),
  ]);
  return card("How this was made", null, origin && described(origin), each);
}
