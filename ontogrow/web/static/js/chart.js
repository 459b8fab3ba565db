// A line chart of counts over iterations.

import { h, number, svg } from "./dom.js";

const [WIDTH, HEIGHT] = [560, 220];
const MARGIN = { left: 48, right: 16, top: 12, bottom: 40 };

/** Steps of 1, 2 or 5 times a power of ten, from 0 up to at least `highest`. */
function ticks(highest, wanted) {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / wanted, 1)));
  const step = [1, 2, 5, 10].map((n) => n * power).find((size) => size * wanted >= highest);
  return Array.from({ length: Math.ceil(Math.max(highest, 1) / step) + 1 }, (_, n) => n * step);
}

/** `series` maps a field of the points to its name in the legend. */
export function lineChart(points, series) {
  const fields = Object.keys(series);
  const xs = ticks(points.at(-1).iteration, 10);
  const ys = ticks(Math.max(...points.flatMap((point) => fields.map((name) => point[name]))), 4);
  const x = (value) => MARGIN.left + (value / xs.at(-1)) * (WIDTH - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / ys.at(-1)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const text = (at, anchor, content) => svg("text", { ...at, "text-anchor": anchor }, content);
  const line = (name) =>
    svg(
      "g",
      { class: name },
      svg("polyline", { points: points.map((p) => `${x(p.iteration)},${y(p[name])}`).join(" ") }),
      points.map((point) =>
        svg(
          "circle",
          { cx: x(point.iteration), cy: y(point[name]), r: 3 },
          svg("title", {}, `Iteration ${point.iteration}: ${point[name]} ${series[name]}`),
        ),
      ),
    );
  const totals = fields.map((name) => `${number(points.at(-1)[name])} ${series[name]}`);
  return h(
    "div.chart",
    svg(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `Ends at ${totals.join(", ")}`,
      },
      ys.map((value) => [
        svg("line", { x1: x(0), x2: x(xs.at(-1)), y1: y(value), y2: y(value) }),
        text({ x: x(0) - 8, y: y(value) + 4 }, "end", number(value)),
      ]),
      xs.map((value) => text({ x: x(value), y: y(0) + 18 }, "middle", String(value))),
      text({ x: x(xs.at(-1) / 2), y: HEIGHT - 4 }, "middle", "iteration"),
      fields.map(line),
    ),
    h(
      "ul.legend",
      fields.map((name, place) => h(`li.${name}`, totals[place])),
    ),
  );
}
