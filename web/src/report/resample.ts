import type { Course } from "./runs";

/** The mean or the largest of a column between each two of `edges`; null where the course has none. */
export function resample(course: Course, values: number[], edges: number[], how: "mean" | "most"): (number | null)[] {
  const { start_s, step_s, end_s } = course;
  return edges.slice(1).map((edge, at) => {
    const [from, to] = [Math.max(edges[at], start_s), Math.min(edge, end_s)];
    if (to <= from) return null;
    let [sum, most] = [0, 0];
    for (let span = Math.floor((from - start_s) / step_s); span < values.length; ++span) {
      const begins = start_s + span * step_s;
      if (begins >= to) break;
      sum += values[span] * (Math.min(to, begins + step_s) - Math.max(from, begins));
      most = Math.max(most, values[span]);
    }
    return how === "mean" ? sum / (to - from) : most;
  });
}
