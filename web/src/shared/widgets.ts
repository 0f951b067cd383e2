import { heat } from "./colours";
import { type Child, fill, h, onLayout } from "./dom";

export function heading(title: string, ...subtitle: Child[]): HTMLElement {
  document.title = `${title} · gemello`;
  return h("div", "heading", h("h1", "", title), h("p", "", subtitle));
}

export function card(title: string, controls: Child, ...content: Child[]): HTMLElement {
  return h("section", "card", h("div", "card-top", h("h2", "", title), controls), content);
}

export function note(...text: Child[]): HTMLElement {
  return h("p", "note", text);
}

export function tile(label: string, value: string, detail: Child = ""): HTMLElement {
  return h("div", "tile", h("div", "label", label), h("div", "value", value), h("div", "detail", detail));
}

/** Those without a value are left out. */
export function facts(rows: [string, Child][]): HTMLElement {
  const given = rows.filter(([, value]) => value);
  return h("dl", "facts", ...given.map(([name, value]) => [h("dt", "", name), h("dd", "", value)]));
}

export function button(label: string, click: () => void, name = label): HTMLButtonElement {
  return h("button", { attributes: { type: "button", "aria-label": name }, on: { click } }, label);
}

/** One of several. It calls `choose` with the first at once. */
export function choices(name: string, labels: string[], choose: (position: number) => void): HTMLElement {
  const press = (chosen: number): void => {
    buttons.forEach((one, position) => one.setAttribute("aria-pressed", String(position === chosen)));
    choose(chosen);
  };
  const buttons = labels.map((label, position) => button(label, () => press(position)));
  press(0);
  return h("div", { class: "choices", attributes: { role: "group", "aria-label": name } }, buttons);
}

/** The same for many, or for long names. */
export function menu(name: string, labels: string[], choose: (position: number) => void): HTMLSelectElement {
  const select = h(
    "select",
    { attributes: { "aria-label": name }, on: { change: () => choose(select.selectedIndex) } },
    labels.map((label) => h("option", "", label)),
  );
  choose(0);
  return select;
}

export interface Column<Row> {
  title: Child;
  cell: (row: Row) => Child;
  /** `number` is set to the right; `name` and `prose` may wrap; `minor` is left out on a narrow screen. */
  kind?: string;
}

export function table<Row>(columns: Column<Row>[], rows: Row[]): HTMLElement {
  const titles = columns.map(({ title, kind }) => h("th", { class: kind, attributes: { scope: "col" } }, title));
  const body = rows.map((row) => h("tr", "", ...columns.map(({ cell, kind }) => h("td", kind, cell(row)))));
  return h("div", "scroller", h("table", "", h("thead", "", h("tr", "", titles)), h("tbody", "", body)));
}

export function key(colour: string, label: Child): HTMLElement {
  return h("span", "key", h("i", { style: { background: colour } }), label);
}

export function legend(...keys: Child[]): HTMLElement {
  return h("div", "legend", keys);
}

/** The key to `heat`. */
export function heatKey(title: string, low: string, high: string): HTMLElement {
  const ramp = h("i", "ramp");
  onLayout(ramp, () => {
    ramp.style.background = `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(heat).join()})`;
  });
  return h("span", "key", `${title}: ${low}`, ramp, high);
}

const tip = h("div", { class: "tip", attributes: { role: "tooltip" } });

/** Beside a point of the window; without content it hides. */
export function showTip(x: number, y: number, ...content: Child[]): void {
  fill(tip, content);
  tip.hidden = !tip.hasChildNodes();
  document.body.append(tip);
  const { clientWidth, clientHeight } = document.documentElement;
  tip.style.left = `${Math.max(4, x + tip.offsetWidth + 20 > clientWidth ? x - tip.offsetWidth - 14 : x + 14)}px`;
  tip.style.top = `${Math.max(4, Math.min(y + 14, clientHeight - tip.offsetHeight - 4))}px`;
}

export function hideTip(): void {
  tip.remove();
}
