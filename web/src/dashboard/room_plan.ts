import { Picture } from "../shared/canvas";
import { resolved } from "../shared/colours";
import type { Child } from "../shared/dom";
import { nodesOf } from "../shared/node_names";
import type { Machine } from "./api";

interface RackBox {
  place: string;
  nodes: number[];
  columns: number;
  x: number;
  y: number;
}

export interface NodeLook {
  colour: (node: number) => string;
  describe: (node: number, place: string) => Child;
  choose?: (node: number, place: string) => void;
}

const [rackGap, cellPadding, cellGap, titleHeight] = [4, 6, 8, 19];

/** Each cell is a box, each rack a column in it, and each node a square. */
export class RoomPlan extends Picture {
  chosen = -1;
  private readonly cells: { name: string; racks: RackBox[]; x: number; y: number; width: number; height: number }[];
  private readonly rows: number;
  private pitch = 1;

  /** It takes the largest squares with which it is no taller than `mostHeight`, unless they get too small to see. */
  constructor(
    room: Machine["room"],
    private readonly look: NodeLook,
    private readonly mostHeight: number,
  ) {
    super("The machine room, by cell, rack and node");
    this.cells = room.map(({ name, racks }) => {
      const boxes = racks.map((rack) => ({
        place: [name, rack.name].filter(Boolean).join(", "),
        nodes: nodesOf(rack.nodes),
        columns: 1,
        x: 0,
        y: 0,
      }));
      return { name, racks: boxes, x: 0, y: 0, width: 0, height: 0 };
    });
    const sizes = this.cells.flatMap(({ racks }) => racks.map(({ nodes }) => nodes.length)).sort((a, b) => a - b);
    this.rows = Math.min(Math.ceil(Math.sqrt(3.3 * (sizes[sizes.length >> 1] ?? 1))), 24);
  }

  protected arrange(): number {
    for (this.pitch = 24; this.pitch > 4 && this.pack() > this.mostHeight;) --this.pitch;
    return this.pack();
  }

  private pack(): number {
    const { pitch } = this;
    const room = this.width - 2 * cellPadding;
    let [x, y, bottom] = [0, 0, 0];
    for (const cell of this.cells) {
      let [across, down, width, height] = [0, 0, 0, 0];
      for (const rack of cell.racks) {
        rack.columns = Math.max(1, Math.min(Math.ceil(rack.nodes.length / this.rows), Math.floor(room / pitch)));
        if (across > 0 && across + rack.columns * pitch > room) [across, down] = [0, height + rackGap];
        [rack.x, rack.y] = [cellPadding + across, titleHeight + down];
        width = Math.max(width, across + rack.columns * pitch);
        height = Math.max(height, down + Math.ceil(rack.nodes.length / rack.columns) * pitch);
        across += rack.columns * pitch + rackGap;
      }
      cell.width = Math.min(Math.max(width, 6.5 * cell.name.length) + 2 * cellPadding, this.width);
      cell.height = titleHeight + height + cellPadding;
      if (x > 0 && x + cell.width > this.width) [x, y] = [0, bottom + cellGap];
      [cell.x, cell.y] = [x, y];
      x += cell.width + cellGap;
      bottom = Math.max(bottom, y + cell.height);
    }
    return bottom;
  }

  protected draw(pen: CanvasRenderingContext2D): void {
    const { pitch } = this;
    const byColour = new Map<string, number[]>();
    const [floor, ink] = [resolved("var(--sunk)"), resolved("var(--muted)")];
    let mark: number[] | undefined;
    for (const cell of this.cells) {
      pen.fillStyle = floor;
      pen.beginPath();
      pen.roundRect(cell.x, cell.y, cell.width, cell.height, 5);
      pen.fill();
      pen.fillStyle = ink;
      pen.fillText(cell.name, cell.x + cellPadding, cell.y + 14, cell.width - 2 * cellPadding);
      for (const { nodes, columns, x, y } of cell.racks) {
        nodes.forEach((node, slot) => {
          const corner = [cell.x + x + (slot % columns) * pitch, cell.y + y + Math.floor(slot / columns) * pitch];
          const colour = this.look.colour(node);
          if (!byColour.get(colour)?.push(...corner)) byColour.set(colour, corner);
          if (node === this.chosen) mark = corner;
        });
      }
    }
    for (const [colour, corners] of byColour) {
      pen.fillStyle = resolved(colour);
      for (let at = 0; at < corners.length; at += 2) pen.fillRect(corners[at], corners[at + 1], pitch - 1, pitch - 1);
    }
    Object.assign(pen, { strokeStyle: resolved("var(--text)"), lineWidth: 2 });
    if (mark) pen.strokeRect(mark[0] - 1, mark[1] - 1, pitch + 1, pitch + 1);
  }

  private nodeAt(x: number, y: number): [number, string] | undefined {
    for (const cell of this.cells) {
      for (const rack of cell.racks) {
        const [column, row] = [x - cell.x - rack.x, y - cell.y - rack.y].map((at) => Math.floor(at / this.pitch));
        const node =
          column >= 0 && column < rack.columns && row >= 0 ? rack.nodes.at(row * rack.columns + column) : undefined;
        if (node !== undefined) return [node, rack.place];
      }
    }
    return undefined;
  }

  protected describe(x: number, y: number): Child {
    const found = this.nodeAt(x, y);
    return found && this.look.describe(...found);
  }

  protected click(x: number, y: number): void {
    const found = this.nodeAt(x, y);
    if (found) this.look.choose?.(...found);
  }
}
