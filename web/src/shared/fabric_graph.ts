import { Picture } from "./canvas";
import { heat, resolved } from "./colours";
import { type Child, h } from "./dom";
import { counted, figure } from "./format";
import type { NodeRanges } from "./node_names";
import { facts } from "./widgets";

export interface Switch {
  name: string;
  /** 0 for a leaf, 1 for a spine, 2 for a core. */
  level: number;
  /** From 0, and -1 for a core. */
  cell: number;
  nodes: NodeRanges;
  nodelist: string;
}

export interface Fabric {
  topology: string;
  routing: string;
  cells: number;
  switches: Switch[];
  /** The pairs of switches that are cabled to each other, one after the other. */
  edges: number[];
}

/** Shares of a capacity. */
export interface FabricHeat {
  /** Of each pair of switches, that of its busiest link. */
  edges: number[];
  /** Of each switch, that of the busiest link to one of its hosts, or any share if it has a job's nodes. */
  hosts?: number[];
}

interface Point {
  x: number;
  y: number;
}

const levelNames = ["leaf", "spine", "core"];
const heatSteps = 24;

/** Cells sit round a circle, with their leaves outside their spines. A fabric of one cell is drawn in rows. */
export class FabricGraph extends Picture {
  private places: Point[] = [];
  private labels: (Point & { text: string })[] = [];
  private centre: Point = { x: 0, y: 0 };
  private dot = 2;
  private heat: FabricHeat = { edges: [] };

  constructor(private readonly fabric: Fabric) {
    super(`The switches and links of the ${fabric.topology} fabric, coloured by their load`);
  }

  show(loads: FabricHeat): void {
    this.heat = loads;
    this.redraw();
  }

  protected arrange(): number {
    this.places = [];
    this.labels = [];
    this.dot = 4;
    const rows = new Map<string, number[]>();
    this.fabric.switches.forEach(({ cell, level }, at) => {
      const row = rows.get(`${cell} ${level}`);
      if (row) row.push(at);
      else rows.set(`${cell} ${level}`, [at]);
    });
    return this.fabric.cells > 1 ? this.arrangeRound([...rows.values()]) : this.arrangeRows([...rows.values()]);
  }

  private arrangeRows(rows: number[][]): number {
    const height = 150 * (rows.length - 1) + 40;
    rows.forEach((row, level) => {
      const y = height - 20 - 150 * level;
      const step = (this.width - 60) / row.length;
      this.dot = Math.max(1, Math.min(this.dot, step / 2.4));
      row.forEach((one, at) => (this.places[one] = { x: 60 + step * (at + 0.5), y }));
      this.labels.push({ x: 24, y, text: levelNames[this.fabric.switches[row[0]].level] });
    });
    return height;
  }

  private arrangeRound(rows: number[][]): number {
    const { cells, switches } = this.fabric;
    const radius = Math.min(this.width, 780) / 2 - 28;
    this.centre = { x: this.width / 2, y: radius + 28 };
    const at = (turn: number, distance: number): Point => ({
      x: this.centre.x + distance * Math.sin(2 * Math.PI * turn),
      y: this.centre.y - distance * Math.cos(2 * Math.PI * turn),
    });
    for (const row of rows) {
      const { cell, level } = switches[row[0]];
      const [first, span] = cell < 0 ? [0, 1] : [(cell + 0.07) / cells, 0.86 / cells];
      const distance = radius * [1, 0.8, 0.3][level];
      this.dot = Math.max(1.2, Math.min(this.dot, (2.8 * distance * span) / row.length));
      row.forEach((one, place) => (this.places[one] = at(first + (span * (place + 0.5)) / row.length, distance)));
    }
    const every = Math.ceil((4 * cells) / radius);
    const roomy = radius / cells > 10 && this.width > 2 * radius + 110;
    for (let cell = 0; cell < cells; cell += every) {
      const turn = (cell + 0.5) / cells;
      const clearance = 16 + (roomy ? 14 * Math.abs(Math.sin(2 * Math.PI * turn)) : 0);
      this.labels.push({ ...at(turn, radius + clearance), text: `${roomy ? "cell " : ""}${cell + 1}` });
    }
    return 2 * this.centre.y;
  }

  private colourStep(load: number | undefined): number {
    return load ? Math.ceil(Math.min(load, 1) * heatSteps) : 0;
  }

  protected draw(pen: CanvasRenderingContext2D): void {
    const { edges, switches } = this.fabric;
    const bySteps = Array.from({ length: heatSteps + 1 }, (): number[] => []);
    for (let edge = 0; 2 * edge < edges.length; ++edge) bySteps[this.colourStep(this.heat.edges[edge])].push(edge);
    const loaded = edges.length / 2 - bySteps[0].length;
    bySteps.forEach((some, step) => {
      const crowd = step === 0 ? edges.length / 2 : loaded;
      pen.strokeStyle = step === 0 ? resolved("var(--muted)") : heat(step / heatSteps);
      pen.globalAlpha =
        step === 0
          ? Math.min(0.3, Math.min(this.width, 780) / 200 / Math.sqrt(crowd))
          : Math.min(0.9, 30 / Math.sqrt(crowd));
      // A browser draws hairlines several times as fast as any wider one.
      pen.lineWidth = step > 0 && crowd < 400 ? 1.5 : 0.9 / devicePixelRatio;
      for (const edge of some) this.drawEdge(pen, edges[2 * edge], edges[2 * edge + 1]);
    });
    pen.globalAlpha = 1;
    const idle = resolved("var(--muted)");
    switches.forEach((_, one) => {
      const step = this.colourStep(this.heat.hosts?.[one]);
      pen.fillStyle = step > 0 ? heat(step / heatSteps) : idle;
      pen.beginPath();
      pen.arc(this.places[one].x, this.places[one].y, this.dot + (step > 0 ? 1.2 : 0), 0, 2 * Math.PI);
      pen.fill();
    });
    Object.assign(pen, { fillStyle: idle, textAlign: "center", textBaseline: "middle" });
    for (const { text, x, y } of this.labels) pen.fillText(text, x, y);
  }

  private drawEdge(pen: CanvasRenderingContext2D, from: number, to: number): void {
    const [a, b] = [this.places[from], this.places[to]];
    const [one, other] = [this.fabric.switches[from], this.fabric.switches[to]];
    pen.beginPath();
    pen.moveTo(a.x, a.y);
    const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    if (one.level !== other.level) {
      pen.lineTo(b.x, b.y);
    } else if (this.fabric.cells > 1) {
      pen.quadraticCurveTo((middle.x + this.centre.x) / 2, (middle.y + this.centre.y) / 2, b.x, b.y);
    } else {
      pen.quadraticCurveTo(middle.x, middle.y - Math.min(Math.abs(a.x - b.x) / 4, 36), b.x, b.y);
    }
    pen.stroke();
  }

  protected describe(x: number, y: number): Child {
    const distances = this.places.map((place) => Math.hypot(place.x - x, place.y - y));
    const found = distances.reduce((best, distance, one) => (distance < distances[best] ? one : best), 0);
    if (!(distances[found] < 12)) return null;
    const { name, level, cell, nodelist } = this.fabric.switches[found];
    const loads = this.fabric.edges.flatMap((end, at) => (end === found ? [this.heat.edges[at >> 1] || 0] : []));
    return [
      h("b", "", name),
      facts([
        ["switch", cell < 0 ? levelNames[level] : `${levelNames[level]} of cell ${cell + 1}`],
        ["nodes", nodelist],
        ["cabled to", counted(loads.length, "switch", "switches")],
        ["its busiest link", figure(Math.max(0, ...loads), "share")],
      ]),
    ];
  }
}

export function graphNote(fabric: Fabric): string {
  const rings = fabric.switches.some(({ level }) => level === 1)
    ? "Leaves are on the outer ring and spines on the inner one. "
    : "";
  return `${fabric.cells > 1 ? rings : ""}A line stands for the cables between two switches, and is grey if they carry nothing.`;
}
