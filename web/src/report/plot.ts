import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { resolved } from "../shared/colours";
import { type Child, h, onLayout } from "../shared/dom";
import { hideTip, showTip } from "../shared/widgets";

export function axis(title?: string): uPlot.Axis {
  const font = `11.5px ${getComputedStyle(document.body).fontFamily}`;
  const line = { stroke: resolved("var(--line)"), width: 1 };
  return {
    label: title,
    labelSize: 20,
    font,
    labelFont: font,
    stroke: resolved("var(--muted)"),
    grid: line,
    ticks: { ...line, size: 4 },
  };
}

export interface PlotDesign {
  options: Omit<uPlot.Options, "width" | "height">;
  data: uPlot.AlignedData;
  /** What is under the pointer. */
  describe: (plot: uPlot) => Child;
}

/** A chart that is made anew when its width or the theme changes. */
export class Plot {
  readonly element: HTMLElement;
  chart?: uPlot;
  private width = 0;

  constructor(
    description: string,
    private readonly height: number,
    private readonly design: (width: number) => PlotDesign,
  ) {
    this.element = h("div", {
      class: "plot",
      attributes: { role: "img", "aria-label": description },
      style: { height: `${height}px` },
    });
    onLayout(this.element, (width) => {
      this.width = width;
      this.rebuild();
    });
  }

  rebuild(): void {
    if (this.width === 0) return;
    const { options, data, describe } = this.design(this.width);
    this.chart?.destroy();
    const chart = new uPlot(
      { ...options, width: this.width, height: this.height, legend: { show: false } },
      data,
      this.element,
    );
    chart.over.addEventListener("mousemove", (event) => showTip(event.clientX, event.clientY, describe(chart)));
    chart.over.addEventListener("mouseleave", hideTip);
    this.chart = chart;
  }
}
