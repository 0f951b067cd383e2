import { type Child, h } from "../shared/dom";
import type { NodeNames } from "../shared/node_names";
import type { Machine, Overview } from "./api";

export interface Twin {
  machine: Machine;
  names: NodeNames;
  /** Asks for an `update` now, rather than in a second. */
  refresh: () => void;
}

/** One page of the dashboard. */
export interface View {
  content: Child;
  update?: (overview: Overview) => Promise<void>;
}

/** To a page, such as `job/7`. */
export function link(page: string, ...text: Child[]): HTMLElement {
  return h("a", { attributes: { href: `#/${page}` } }, text);
}
