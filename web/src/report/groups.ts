import { type Child, fill, h } from "../shared/dom";
import { number } from "../shared/format";
import { button, card, choices, type Column, note, table } from "../shared/widgets";
import { type Facet, facets, facetTitles } from "./runs";

const firstRows = 15;

/** The first rows, and the others on request. */
export function longTable<Row>(columns: (shown: Row[]) => Column<Row>[], rows: Row[]): HTMLElement {
  const place = h("div", "stack");
  const show = (count: number): void => {
    const shown = rows.slice(0, count);
    const more = h(
      "div",
      "controls",
      note(`${number(shown.length)} of ${number(rows.length)}`),
      button("Show more", () => show(4 * count)),
    );
    fill(place, table(columns(shown), shown), shown.length < rows.length && more);
  };
  show(firstRows);
  return place;
}

/** The waits of one kind of group at a time. */
export function waitsCard<Group extends { name: string; jobs: number }>(
  groups: Record<Facet, Group[]>,
  columns: (shown: Group[]) => Column<Group>[],
  keys: Child,
  remark: string,
): HTMLElement {
  const place = h("div");
  const control = choices("Waits by", facetTitles, (chosen) => {
    const rows = [...groups[facets[chosen]]];
    if (facets[chosen] !== "sizes") rows.sort((a, b) => b.jobs - a.jobs);
    const own: Column<Group>[] = [
      {
        title: facetTitles[chosen],
        kind: "name",
        cell: ({ name }) => h("span", { attributes: { title: name } }, name || "(none)"),
      },
      { title: "jobs", kind: "number", cell: ({ jobs }) => number(jobs) },
    ];
    fill(
      place,
      longTable((shown) => [...own, ...columns(shown)], rows),
    );
  });
  return card("Waits", control, keys, place, note(remark));
}
