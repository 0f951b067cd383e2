import { type Child, h, onLayout } from "./dom";
import { hideTip, showTip } from "./widgets";

/** A drawing as wide as its place, in CSS pixels. */
export abstract class Picture {
  readonly element = h("div", "picture");
  private readonly canvas: HTMLCanvasElement;
  private height = 0;
  protected width = 0;

  constructor(description: string) {
    const point = (event: MouseEvent): void =>
      showTip(event.clientX, event.clientY, this.describe(event.offsetX, event.offsetY));
    this.canvas = h("canvas", {
      attributes: { role: "img", "aria-label": description },
      on: { mousemove: point, mouseleave: hideTip, click: (event) => this.click?.(event.offsetX, event.offsetY) },
    });
    this.element.append(this.canvas);
    onLayout(this.element, (width) => {
      this.width = width;
      this.height = this.arrange();
      this.redraw();
    });
  }

  redraw(): void {
    const pen = this.canvas.getContext("2d");
    if (this.width === 0 || !pen) return;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    this.canvas.style.height = `${this.height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    this.draw(pen);
  }

  /** Finds the places of its parts for the present width, and returns its height. */
  protected abstract arrange(): number;
  protected abstract draw(pen: CanvasRenderingContext2D): void;
  /** What is at a point. */
  protected abstract describe(x: number, y: number): Child;
  protected click?(x: number, y: number): void;
}
