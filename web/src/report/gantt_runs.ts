import type { Occupancy } from "./runs";

export interface GanttRun {
  id: string;
  user: string;
  account: string;
  partition: string;
  qos: string;
  state: string;
  submit: number;
  start: number;
  end: number;
  cpus: number;
  gpus: number;
  blocks: Block[];
}

/** What a run holds of some consecutive nodes, and so the part of each one's row that it is drawn in. */
export interface Block {
  first: number;
  end: number;
  offset: number;
  share: number;
}

/** So that the work follows the blocks, only so many of a block's nodes are looked at. */
const nodesLookedAt = 16;

/** Runs that share a node get parts of its row, each the first that is free. */
function shareRows(runs: GanttRun[]): void {
  const present = new Map<number, { block: Block; until: number }[]>();
  const sharing = runs.filter(({ blocks }) => blocks.some(({ share }) => share < 1));
  for (const run of sharing.sort((a, b) => a.start - b.start)) {
    for (const block of run.blocks.filter(({ share }) => share < 1)) {
      const others: Block[] = [];
      for (let node = block.first; node < Math.min(block.end, block.first + nodesLookedAt); ++node) {
        const staying = (present.get(node) ?? []).filter(({ until }) => until > run.start);
        others.push(...staying.map((other) => other.block));
        present.set(node, [...staying, { block, until: run.end }]);
      }
      for (const { offset, share } of others.sort((a, b) => a.offset - b.offset)) {
        if (offset < block.offset + block.share - 1e-6) block.offset = Math.max(block.offset, offset + share);
      }
      block.offset = Math.min(block.offset, 1 - block.share);
    }
  }
}

export function readRuns({ texts, numbers }: Occupancy): GanttRun[] {
  const runs: GanttRun[] = [];
  const words = texts.split("\t");
  for (let at = 0; at < numbers.length;) {
    const [word, head] = [6 * runs.length, at];
    const blocks: Block[] = [];
    for (at += 6; blocks.length < numbers[head + 5]; at += 3) {
      const share = Math.max(1000 - numbers[at + 2], 1) / 1000;
      blocks.push({ first: numbers[at], end: numbers[at] + numbers[at + 1], offset: 0, share });
    }
    runs.push({
      id: words[word],
      user: words[word + 1],
      account: words[word + 2],
      partition: words[word + 3],
      qos: words[word + 4],
      state: words[word + 5],
      submit: numbers[head],
      start: numbers[head + 1],
      end: numbers[head + 2],
      cpus: numbers[head + 3],
      gpus: numbers[head + 4],
      blocks,
    });
  }
  shareRows(runs);
  return runs;
}

/** Whether the run is drawn at this height, which counts in nodes; or, if not `exactly`, on that node at all. */
export function covers({ blocks }: GanttRun, row: number, exactly: boolean): boolean {
  return blocks.some(
    ({ first, end, offset, share }) =>
      first <= row && row < end && (!exactly || (row % 1 >= offset && row % 1 <= offset + share)),
  );
}

/** The runs that are not drawn one by one, as a picture with a pixel for each sample. */
export function restImage({ rows, levels }: NonNullable<Occupancy["rest"]>): HTMLCanvasElement {
  const image = new ImageData(rows[0].length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  const letters = new TextEncoder().encode(rows.join(""));
  const shades = Uint32Array.from({ length: levels + 1 }, (_, level) => (((255 * level) / levels) << 24) | 0xa89c94);
  for (let at = 0; at < pixels.length; ++at) pixels[at] = shades[letters[at] - 97];
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

export const restColour = "#949ca8";
