import { category } from "../shared/colours";
import { type Child, fill, h } from "../shared/dom";
import { type Fabric, FabricGraph, type FabricHeat, graphNote } from "../shared/fabric_graph";
import { counted, figure, number } from "../shared/format";
import { card, choices, type Column, heading, heatKey, legend, note, table, tile } from "../shared/widgets";
import { barColumn } from "./bars";
import { madeBy } from "./provenance";
import type { Origin } from "./runs";

interface HotLink {
  from: string;
  from_port: number;
  to: string;
  to_port: number;
  alike: number;
  bytes: number;
  utilization: number;
}

interface Trial {
  makespan_s: number;
  alone_s: number;
  slowdown: number;
  pattern: string | null;
  nodes: number;
  cells: number;
  flow_count: number;
  bytes: number;
  neighbours: unknown[];
  hottest_links: HotLink[];
  heat: FabricHeat;
}

export interface TrafficPage {
  kind: "traffic";
  origin: Origin;
  machine: string;
  fabric: Fabric;
  trials: Trial[];
}

function hottest(links: HotLink[]): Child {
  const columns: Column<HotLink>[] = [
    {
      title: "link",
      cell: (link) => [`${link.from}:${link.from_port} → `, h("span", "second", `${link.to}:${link.to_port}`)],
    },
    { title: "alike", kind: "number minor", cell: ({ alike }) => number(alike) },
    { title: "each carries", kind: "number minor", cell: ({ bytes }) => figure(bytes, "B") },
    barColumn("time busy", "share", links, (link) => [{ value: link.utilization, colour: category(0) }]),
    { title: "busy", kind: "number", cell: ({ utilization }) => figure(utilization, "share") },
  ];
  return links.length > 0 && card("The hottest links", null, table(columns, links));
}

function placements(trials: Trial[]): HTMLElement {
  const columns: Column<Trial>[] = [
    { title: "spread over", cell: ({ cells }) => counted(cells, "cell") },
    barColumn("time", "s", trials, ({ makespan_s }) => [{ value: makespan_s, colour: category(0) }]),
    { title: "time", kind: "number", cell: ({ makespan_s }) => figure(makespan_s, "s") },
  ];
  return card("Placements", null, table(columns, trials));
}

export function trafficPage({ origin, machine, fabric, trials }: TrafficPage): Child {
  const [tiles, links] = [h("div", "tiles"), h("div", "stack")];
  const graph = new FabricGraph(fabric);
  const control = choices(
    "Placement",
    trials.map(({ cells }) => counted(cells, "cell")),
    (chosen) => {
      const trial = trials[chosen];
      const busiest = trial.heat.edges.reduce((most, load) => Math.max(most, load), 0);
      fill(
        tiles,
        tile(
          "Time",
          figure(trial.makespan_s, "s"),
          trial.neighbours.length > 0 && `${figure(trial.alone_s, "s")} without the neighbours`,
        ),
        tile("Moved", figure(trial.bytes, "B"), `in ${counted(trial.flow_count, "flow")}`),
        tile("Nodes", number(trial.nodes), `in ${counted(trial.cells, "cell")}`),
        tile("Busiest link between switches", figure(busiest, "share"), "of the time"),
      );
      fill(links, hottest(trial.hottest_links));
      graph.show(trial.heat);
    },
  );
  return [
    heading(
      `Traffic on ${machine}`,
      `${trials[0].pattern ?? "Flows"} on the ${fabric.topology} fabric, with ${fabric.routing} routing`,
    ),
    tiles,
    trials.length > 1 && placements(trials),
    card(
      "Link heat",
      trials.length > 1 && control,
      legend(heatKey("time busy", "0%", "100%")),
      graph.element,
      note(
        `${graphNote(fabric)} A switch has the colour of the busiest link to its hosts. What neighbours send is not shown.`,
      ),
    ),
    links,
    madeBy(origin),
  ];
}
