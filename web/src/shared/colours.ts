type Rgb = [number, number, number];

export function isDark(): boolean {
  return document.documentElement.dataset.theme === "dark";
}

/** For a canvas, which knows no `var(--name)`. */
export function resolved(colour: string): string {
  const name = /^var\((.*)\)$/.exec(colour)?.[1];
  return name ? getComputedStyle(document.documentElement).getPropertyValue(name).trim() : colour;
}

/** Okabe and Ito's palette, which readers with any common colour blindness can tell apart. */
export const categories = ["blue", "orange", "green", "pink", "sky", "red", "yellow"].map((name) => `var(--${name})`);

export function category(position: number): string {
  return categories[position % categories.length];
}

// Viridis, whose lightness rises evenly.
const stops: Rgb[] = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

/** For a share from 0 to 1. In either theme, more stands out more. */
export function heat(share: number): string {
  const level = Math.min(Math.max(share, 0), 1);
  const place = (isDark() ? 0.15 + 0.85 * level : 0.95 - 0.95 * level) * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  const mixed = stops[below].map((low, at) => Math.round(low + (stops[below + 1][at] - low) * (place - below)));
  return `rgb(${mixed.join(" ")})`;
}
