import { type Child, fill, h } from "../shared/dom";
import { counted, duration, memory, number } from "../shared/format";
import { button, card, facts, heading, note } from "../shared/widgets";
import { ask, type Finding, type Verdict } from "./api";
import type { Twin, View } from "./view";

const verdicts: Partial<Record<string, [string, string]>> = {
  accepted: ["done", "accepted"],
  "accepted-with-warning": ["waiting", "accepted, with warnings"],
  rejected: ["broken", "rejected"],
};
const severities: Partial<Record<string, string>> = { error: "broken", warning: "waiting" };
const mostScriptBytes = 4 << 20;

/** It outlives the view, so that a look at another page loses nothing. */
const box = h("textarea", {
  attributes: {
    rows: "22",
    spellcheck: "false",
    wrap: "off",
    "aria-label": "Job script",
    placeholder: "#!/bin/bash\n#SBATCH --nodes=1\n#SBATCH --time=01:00:00\n\nsrun hostname",
  },
});

function findingItem({ code, severity, line, message, fix, details }: Finding, lines: string[]): HTMLElement {
  return h(
    "div",
    "finding",
    h("p", "", h("span", `badge ${severities[severity] ?? ""}`, severity), " ", message, " ", h("code", "faint", code)),
    line > 0 && h("pre", "", h("span", "faint", `line ${line}  `), lines[line - 1]),
    details.map((text) => note(text)),
    fix && h("p", "", h("b", "", "Fix: "), fix),
  );
}

function grant({ allocation, cost }: Verdict): Child {
  if (!allocation || !cost) return null;
  const { nodes, cpus, gpus, time_limit_s: limit } = allocation;
  return facts([
    [
      "it would get",
      `${counted(nodes, "node")}, ${counted(cpus, "CPU")}, ${gpus > 0 ? `${counted(gpus, "GPU")}, ` : ""}${memory(allocation.memory_mib)}`,
    ],
    ["in", `${allocation.partition}, with the QOS ${allocation.qos} and the account ${allocation.account}`],
    ["for", limit === null ? "any time" : duration(limit)],
    [
      "and cost",
      cost.core_hours === null
        ? `${number(cost.core_hours_per_hour)} core-hours an hour`
        : `up to ${number(cost.core_hours)} core-hours`,
    ],
  ]);
}

export class CheckView implements View {
  readonly content: Child;
  private readonly result = h(
    "div",
    { class: "stack", attributes: { "aria-live": "polite" } },
    note("Paste a job script, and press Check."),
  );

  constructor({ machine }: Twin) {
    const check = button("Check", () => void this.check());
    check.className = "primary";
    box.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check.click();
    };
    this.content = [
      heading(
        "Check a script",
        `Would ${machine.name} take it, what is wrong with it, and what would it cost? Nothing is submitted or run.`,
      ),
      h("div", "pair", card("Script", check, box), card("Verdict", null, this.result)),
    ];
  }

  private async check(): Promise<void> {
    const script = box.value;
    try {
      if (new Blob([script]).size > mostScriptBytes)
        throw new Error("The script is larger than Slurm's limit of 4 MiB.");
      const answer = await ask<Verdict>("check", {}, script);
      const [kind, words] = verdicts[answer.verdict] ?? ["", answer.verdict];
      const { fixed } = answer;
      const mend = (): void => {
        box.value = fixed ?? script;
        void this.check();
      };
      const lines = script.split("\n");
      fill(
        this.result,
        h(
          "div",
          "controls",
          h("span", `badge verdict ${kind}`, words),
          fixed !== null && button("Apply the safe fixes", mend),
        ),
        grant(answer),
        answer.findings.map((finding) => findingItem(finding, lines)),
      );
    } catch (error) {
      fill(this.result, h("p", "bad", (error as Error).message));
    }
  }
}
