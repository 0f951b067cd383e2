import { fill, h, refill } from "../shared/dom";
import { localTime, number } from "../shared/format";
import { openFrame } from "../shared/frame";
import { NodeNames } from "../shared/node_names";
import { heading, hideTip } from "../shared/widgets";
import { ask, Failure, type Machine, type Overview } from "./api";
import { CheckView } from "./check";
import "./dashboard.css";
import { FabricView } from "./fabric";
import { JobView } from "./job";
import { QueueView } from "./queue";
import { RoomView } from "./room";
import { link, type Twin, type View } from "./view";

const pages = { room: "Room", fabric: "Fabric", queue: "Queue", check: "Check" };
const pauseMs = 1000;

function viewOf(twin: Twin, page: string, id: string): View {
  const { fabric } = twin.machine;
  if (page === "queue") return new QueueView(twin);
  if (page === "job") return new JobView(twin, id);
  if (page === "check") return new CheckView(twin);
  if (page !== "fabric") return new RoomView(twin);
  return fabric
    ? new FabricView(twin, fabric, id)
    : { content: heading("Fabric", "The machine file has no [fabric].") };
}

/** Shows the page that the address names, and keeps it up to date. */
class Dashboard {
  private readonly tabs = Object.entries(pages).map(([page, title]) => link(page, title));
  private readonly clock = h("span", "clock");
  private readonly alert = h("p", { class: "alert", attributes: { role: "alert" } });
  private readonly place = h("div", "stack");
  private twin?: Twin;
  private view?: View;
  private wake?: () => void;
  private hurried = false;

  async run(): Promise<never> {
    fill(openFrame(h("nav", "", this.tabs), this.clock), this.alert, this.place);
    addEventListener("hashchange", () => this.open());
    document.addEventListener("visibilitychange", () => this.refresh());
    for (;;) {
      const began = performance.now();
      this.hurried = false;
      if (!document.hidden) await this.update();
      // A twin that is slow to answer is left most of its time for its jobs.
      await this.pause(Math.max(pauseMs, 3 * (performance.now() - began)));
    }
  }

  private pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, this.hurried ? 0 : ms);
    });
  }

  private refresh(): void {
    this.hurried = true;
    this.wake?.();
  }

  private open(): void {
    if (!this.twin) return;
    const [, page = "room", id = ""] = location.hash.split("/");
    const tab = page === "job" ? "queue" : page in pages ? page : "room";
    Object.keys(pages).forEach((name, at) => this.tabs[at].setAttribute("aria-current", String(name === tab)));
    hideTip();
    this.view = viewOf(this.twin, page, id);
    fill(this.place, this.view.content);
    this.refresh();
  }

  private async update(): Promise<void> {
    try {
      const overview = await ask<Overview>("overview");
      if (overview.machine_id !== this.twin?.machine.id) {
        const machine = await ask<Machine>("machine");
        this.twin = { machine, names: new NodeNames(machine.nodes), refresh: () => this.refresh() };
        this.open();
      }
      refill(this.clock, localTime(overview.time), overview.speed !== 1 && ` ×${number(overview.speed)}`);
      await this.view?.update?.(overview);
      refill(this.alert);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      refill(this.alert, error.message);
    }
  }
}

void new Dashboard().run();
