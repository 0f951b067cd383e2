/** Names that count up behind one prefix, or one name. */
interface Series {
  first: number;
  prefix: string;
  number?: number;
  digits: number;
}

/** The names of a machine's nodes, from the host list of them all. */
export class NodeNames {
  readonly count: number = 0;
  private readonly series: Series[] = [];

  constructor(hostlist: string) {
    for (const [, prefix, numbers = ""] of hostlist.matchAll(/([^,[]+)(?:\[([^\]]*)\])?/g)) {
      for (const range of numbers.split(",")) {
        const [low, high = low] = range.split("-");
        this.series.push({ first: this.count, prefix, number: low ? Number(low) : undefined, digits: low.length });
        this.count += Number(high) - Number(low) + 1;
      }
    }
  }

  name(node: number): string {
    let [low, high] = [0, this.series.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.series[middle].first <= node) low = middle;
      else high = middle - 1;
    }
    const { first, prefix, number, digits } = this.series[low];
    return number === undefined ? prefix : prefix + String(number + node - first).padStart(digits, "0");
  }
}

/** Nodes by their positions in the machine: the first of a range, the one after its last, and so on. */
export type NodeRanges = number[];

export function nodesOf(ranges: NodeRanges): number[] {
  const nodes: number[] = [];
  for (let at = 0; at < ranges.length; at += 2) {
    for (let node = ranges[at]; node < ranges[at + 1]; ++node) nodes.push(node);
  }
  return nodes;
}
