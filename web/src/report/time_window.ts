import type uPlot from "uplot";
import { h } from "../shared/dom";
import { duration, utcTime } from "../shared/format";
import { button } from "../shared/widgets";
import { axis } from "./plot";

const day = 86400;
export const roundSteps = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10800, 21600, 43200].concat(
  [1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 3650, 36500, 365000, 3650000].map((days) => days * day),
);
const shortest = 10;

function dateFormat(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
}

const [months, days] = [
  dateFormat({ month: "short", year: "numeric" }),
  dateFormat({ day: "numeric", month: "short" }),
];

/** The stretch of a replay that all its charts show, in the seconds of its files. */
export class TimeWindow {
  from: number;
  to: number;
  private readonly listeners: (() => void)[] = [];

  /** `epoch` is the date of second 0, if the trace has dates. */
  constructor(
    private readonly first: number,
    private readonly last: number,
    private readonly epoch: number | null,
  ) {
    this.last = Math.max(last, first + shortest);
    [this.from, this.to] = [first, this.last];
  }

  get isWhole(): boolean {
    return this.from === this.first && this.to === this.last;
  }

  watch(listener: () => void): void {
    this.listeners.push(listener);
  }

  show(from: number, to: number): void {
    const length = Math.min(Math.max(Math.round(to - from), shortest), this.last - this.first);
    this.from = Math.min(Math.max(Math.round((from + to - length) / 2), this.first), this.last - length);
    this.to = this.from + length;
    for (const listener of this.listeners) listener();
  }

  reset(): void {
    this.show(this.first, this.last);
  }

  text(seconds: number): string {
    return this.epoch === null ? duration(seconds, 4) : utcTime(this.epoch + seconds);
  }

  controls(): HTMLElement {
    const moved = (from: number, to: number) => (): void =>
      this.show(this.from + from * (this.to - this.from), this.from + to * (this.to - this.from));
    const range = h("span", "note range");
    const update = (): void => {
      range.textContent = `${this.text(this.from)} to ${this.text(this.to)}`;
    };
    this.watch(update);
    update();
    return h(
      "div",
      "controls zoom",
      range,
      h(
        "span",
        "buttons",
        button("‹", moved(-0.5, 0.5), "Earlier"),
        button("−", moved(-1, 2), "Zoom out"),
        button("+", moved(1 / 3, 2 / 3), "Zoom in"),
        button("›", moved(0.5, 1.5), "Later"),
        button("All", () => this.reset()),
      ),
    );
  }

  axis(titled: boolean): uPlot.Axis {
    const title = this.epoch === null ? "time from the start (days, hours, minutes)" : "date and time (UTC)";
    return {
      ...axis(titled ? title : undefined),
      size: 28,
      space: (_plot, _axis, from, to) => (this.epoch === null && to - from < day && to > day ? 120 : 70),
      incrs: roundSteps,
      splits: (_plot, _axis, from, to, step) => this.ticks(from, to, step),
      values: (_plot, ticks, _axis, _space, step) => ticks.map((seconds) => this.tickText(seconds, step)),
    };
  }

  private ticks(from: number, to: number, step: number): number[] {
    const zero = this.epoch ?? 0;
    const all: number[] = [];
    if (this.epoch !== null && step >= 30 * day) {
      const stride = Math.round(step / (30.4 * day));
      const year = new Date(1000 * (zero + from)).getUTCFullYear();
      for (let month = 0; Date.UTC(year, month) / 1000 - zero <= to; month += stride)
        all.push(Date.UTC(year, month) / 1000 - zero);
    } else {
      for (let at = Math.ceil((zero + from) / step) * step - zero; at <= to; at += step) all.push(at);
    }
    return all.filter((at) => at >= from);
  }

  private tickText(seconds: number, step: number): string {
    if (this.epoch === null) return seconds === 0 ? "0" : duration(seconds, 4);
    const date = this.epoch + seconds;
    if (step >= 30 * day) return months.format(1000 * date);
    return date % day === 0 ? days.format(1000 * date) : utcTime(date).slice(-8, step < 60 ? undefined : -3);
  }
}
