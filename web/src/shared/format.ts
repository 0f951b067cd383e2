const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });

const prefixes = ["n", "µ", "m", "", "k", "M", "G", "T", "P", "E", "Z"];
const clockUnits: [number, string][] = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

export function number(value: number): string {
  return Math.abs(value) >= 100 ? whole.format(value) : brief.format(value + 0);
}

/** As an axis has it. */
export function tick(value: number): string {
  return exact.format(value + 0);
}

/** The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no less. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole.format(count)} ${count === 1 ? noun : plural}`;
}

/** In its two largest units, or in as many as `parts` says. */
export function duration(seconds: number, parts = 2): string {
  const units = clockUnits.slice(clockUnits.findIndex(([size]) => Math.max(seconds, 1) >= size)).slice(0, parts);
  const least = units[units.length - 1][0];
  const rounded = Math.round(seconds / least) * least;
  const words = clockUnits.flatMap(([size, symbol], at) => {
    const amount = Math.floor((at === 0 ? rounded : rounded % clockUnits[at - 1][0]) / size);
    return amount > 0 ? [`${whole.format(amount)} ${symbol}`] : [];
  });
  return words.join(" ") || "0 s";
}

/** `2025-01-31 08:00:00`, in UTC. */
export function utcTime(seconds: number): string {
  const date = new Date(1000 * seconds);
  return Number.isNaN(date.getTime()) ? "never" : date.toISOString().replace("T", " ").slice(0, -5);
}

/** The same by the reader's clock. */
export function localTime(seconds: number): string {
  return utcTime(seconds - 60 * new Date(1000 * seconds).getTimezoneOffset());
}

export function memory(mib: number): string {
  return mib >= 1 << 20 ? `${number(mib / (1 << 20))} TiB` : mib >= 1024 ? `${number(mib / 1024)} GiB` : `${mib} MiB`;
}

/** `0-3,8`, of ascending numbers. */
export function ranges(numbers: number[]): string {
  const starts = (at: number): boolean => numbers[at - 1] !== numbers[at] - 1;
  const ends = (at: number): boolean => numbers[at + 1] !== numbers[at] + 1;
  return numbers.map((one, at) => (starts(at) ? `${at ? "," : ""}${one}` : ends(at) ? `-${one}` : "")).join("") || "-";
}

/** A multiple of a unit. */
export interface Multiple {
  size: number;
  symbol: string;
}

/**
 * The multiple that suits values up to `most`. A unit is one of SI, such as `s` or `B/s`; or `share`, `MWh`, `count`,
 * `factor`, or a noun in the plural.
 */
export function multiple(unit: string, most: number): Multiple {
  if (unit === "share") return { size: 0.01, symbol: "%" };
  if (unit === "count" || unit === "factor") return { size: 1, symbol: "" };
  if (unit === "%" || /^[\w-]{2,}s$/.test(unit)) return { size: 1, symbol: unit };
  const perWh = unit === "MWh" ? 1e-6 : unit === "J" && most >= 3600 ? 3600 : 0;
  if (perWh > 0) {
    const inner = multiple("Wh", most / perWh);
    return { size: inner.size * perWh, symbol: inner.symbol };
  }
  if (unit === "s" && most >= 1) {
    const [size, symbol] = clockUnits.find(([one]) => most >= 3 * one) ?? [1, "s"];
    return { size, symbol };
  }
  const power = most > 0 ? Math.min(Math.max(Math.floor(Math.log10(most * 1.0005) / 3), -3), prefixes.length - 4) : 0;
  return { size: 1000 ** power, symbol: prefixes[power + 3] + unit };
}

export function figure(value: number, unit: string): string {
  if (value < 0) return `−${figure(-value, unit)}`;
  if (unit === "s" && value >= 60) return duration(value);
  if (unit === "share") return `${(100 * value).toFixed(1)}%`;
  const { size, symbol } = multiple(unit, value);
  return `${number(value / size)}${symbol && symbol !== "%" ? " " : ""}${symbol}`;
}

/** With its sign. A change of a share is in percentage points. */
export function change(value: number, unit: string): string {
  const size = figure(Math.abs(value), unit);
  if (size === figure(0, unit)) return "0";
  return (value < 0 ? "−" : "+") + (unit === "share" ? size.replace("%", " points") : size);
}

export function axisTitle(title: string, { symbol }: Multiple): string {
  return symbol && symbol !== title ? `${title} (${symbol})` : title;
}
