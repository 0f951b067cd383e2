import { type Child, h, refill } from "../shared/dom";
import { type Fabric, FabricGraph, graphNote } from "../shared/fabric_graph";
import { counted, figure, number } from "../shared/format";
import { nodesOf } from "../shared/node_names";
import { card, heading, heatKey, legend, note, tile } from "../shared/widgets";
import { ask, type Links } from "./api";
import { loadAssumption } from "./room_colours";
import { link, type Twin, type View } from "./view";

/** The load of all jobs, or the routes of one. */
export class FabricView implements View {
  readonly content: Child;
  private readonly graph: FabricGraph;
  private readonly tiles = h("div", "tiles");
  private readonly jobs = h("div", "picks");
  private readonly remark = note();
  private drawn = "";

  constructor(
    twin: Twin,
    private readonly fabric: Fabric,
    private readonly job: string,
  ) {
    this.graph = new FabricGraph(fabric);
    const { topology, switches, cells, routing } = fabric;
    const counts = [
      ["leaf", "leaves"],
      ["spine", "spines"],
      ["core", "cores"],
    ].flatMap(([one, many], level) => {
      const count = switches.filter((each) => each.level === level).length;
      return count > 0 ? counted(count, one, many) : [];
    });
    this.content = [
      heading("Fabric", `${topology}, with ${routing} routing: ${counts.join(", ")} in ${counted(cells, "cell")}`),
      this.tiles,
      h(
        "div",
        "with-side",
        card(
          job ? `The routes of job ${job}` : "The load of all jobs",
          job && link(`job/${job}`, "Its page"),
          this.remark,
          legend(heatKey("load", "0%", "100% or more")),
          this.graph.element,
          note(`${graphNote(fabric)} ${loadAssumption(twin.machine)}`),
        ),
        card("Show the routes of", null, this.jobs),
      ),
    ];
  }

  async update(): Promise<void> {
    const links = await ask<Links>("links", { job: this.job });
    const chosen = links.jobs.find(({ id }) => id === this.job);
    const pick = (id: string, ...text: Child[]): HTMLElement => {
      const one = link(`fabric/${id}`, text);
      if (id === this.job) one.setAttribute("aria-current", "true");
      return one;
    };
    refill(
      this.jobs,
      pick("", h("span", "", "All jobs")),
      links.jobs.map(({ id, name, nodes }) =>
        pick(id, h("span", "", `${id} ${name}`), h("span", "faint", counted(nodes, "node"))),
      ),
      links.jobs.length === 0 && note("No job runs on several nodes."),
    );
    const edges = links.edges.map((thousandths) => thousandths / 1000);
    const used = edges.filter((load) => load > 0);
    const why = chosen
      ? "Its nodes hang on one switch, so its messages go no further."
      : "It is not running on several nodes.";
    refill(this.remark, this.job && used.length === 0 && why);
    refill(
      this.tiles,
      tile("Pairs of switches in use", number(used.length), `of ${number(edges.length)}`),
      tile(
        "Busiest link",
        figure(
          used.reduce((most, load) => Math.max(most, load), 0),
          "share",
        ),
        "of its rate",
      ),
      tile("Overloaded pairs", number(used.filter((load) => load > 1).length), "asked for more than their rate"),
    );
    const picture = links.edges.join() + String(chosen?.ranges);
    if (picture === this.drawn) return;
    this.drawn = picture;
    const own = new Set(nodesOf(chosen?.ranges ?? []));
    const hosts = this.fabric.switches.map(({ nodes }) =>
      Number(own.size > 0 && nodesOf(nodes).some((node) => own.has(node))),
    );
    this.graph.show({ edges, hosts });
  }
}
