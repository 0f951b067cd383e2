import type uPlot from "uplot";
import type { TimeWindow } from "./time_window";

/** The charts' left axes are all as wide, so that an instant has one place in all. */
export function leftAxisSize(width: number): number {
  return width < 500 ? 58 : 70;
}

/** What makes a chart follow the window, and move it. `selected` gets a box that was dragged in both directions. */
export function zooming(
  window: TimeWindow,
  selected?: (top: number, bottom: number) => void,
): Pick<uPlot.Options, "cursor" | "plugins" | "padding"> {
  const setSelect = (plot: uPlot): void => {
    const { left, top, width, height } = plot.select;
    const [from, to] = [plot.posToVal(left, "x"), plot.posToVal(left + width, "x")];
    const [upper, lower] = [plot.posToVal(top, "y"), plot.posToVal(top + height, "y")];
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width < 1) return;
    selected?.(upper, lower);
    window.show(from, to);
  };
  const isMove = (type: string): boolean => type === "mousemove";
  return {
    padding: [12, 24, 0, 0],
    cursor: {
      y: false,
      points: { show: false },
      drag: { setScale: false, x: true, y: Boolean(selected), uni: selected && 24, dist: 4 },
      sync: { key: "time", filters: { pub: (type, plot) => isMove(type) && plot.select.width === 0, sub: isMove } },
      bind: {
        dblclick: () => () => {
          window.reset();
          return null;
        },
      },
    },
    plugins: [{ hooks: { setSelect } }],
  };
}
