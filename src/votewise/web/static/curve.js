// The expected error against the votes so far, and the forecast for the votes to come.

import { drawing, number, percent } from "./dom.js";

const HEIGHT = 250;
const MARGIN = { top: 10, right: 14, bottom: 40, left: 42 };

/** Round numbers from zero to just past `most`. */
function ticks(most, count, leastStep = 0) {
  const rough = Math.max((most || 1) / count, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, place) => place * step);
}

/** The forecast up to `end` votes. */
function ahead(now, forecast, end) {
  const points = [now];
  for (const [more, value] of forecast) {
    const [lastVotes, lastValue] = points.at(-1);
    const votes = now[0] + more;
    const share = Math.min(1, (end - lastVotes) / (votes - lastVotes));
    points.push([Math.min(votes, end), lastValue + share * (value - lastValue)]);
    if (votes >= end) break;
  }
  return points;
}

export function curve({ history, model, measure, votes, pending, votes_left }, width) {
  const now = [model.votes, model[`expected_${measure}`]];
  const past = [...history.filter(([count]) => count < now[0]).sort((a, b) => a[0] - b[0]), now];
  const budget = votes + pending + votes_left;
  const reach = Math.min(1.1 * budget, now[0] + model.forecast.at(-1)[0]);
  const xs = ticks(Math.max(reach, 1.1 * now[0], 4), width < 500 ? 4 : 8, 1);
  const future = ahead(now, model.forecast, xs.at(-1));
  const ys = ticks(Math.max(...[...past, ...future].map((point) => point[1])), 5);

  const [left, right, floor] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (count) => left + ((right - left) * count) / xs.at(-1);
  const y = (value) => floor - ((floor - MARGIN.top) * value) / ys.at(-1);
  const line = (points) => points.map(([count, value]) => `${x(count)},${y(value)}`).join(" ");
  const text = (at, height, anchor, words) =>
    drawing("text", { x: at, y: height, "text-anchor": anchor }, words);
  const shown = (value) =>
    measure === "error" ? percent(value, ys[1] < 0.01 ? 1 : 0) : `${+value.toPrecision(3)}`;
  const budgetMark = [
    drawing("line", { class: "limit", x1: x(budget), x2: x(budget), y1: MARGIN.top, y2: floor }),
    text(x(budget) - 6, MARGIN.top + 14, "end", "budget"),
  ];

  const label = `The expected ${measure} is ${shown(now[1])} after ${number(now[0])} votes.`;
  return drawing(
    "svg",
    { width, height: HEIGHT, role: "img", "aria-label": label },
    drawing("polygon", { class: "area", points: line([[past[0][0], 0], ...past, [now[0], 0]]) }),
    ...ys.flatMap((value) => [
      drawing("line", { class: "rule", x1: left, x2: right, y1: y(value), y2: y(value) }),
      text(left - 8, y(value) + 4, "end", shown(value)),
    ]),
    ...xs.map((count) => text(x(count), floor + 18, "middle", number(count))),
    text((left + right) / 2, HEIGHT - 2, "middle", "votes"),
    ...(budget <= xs.at(-1) ? budgetMark : []),
    drawing("polyline", { class: "forecast", points: line(future) }),
    drawing("polyline", { class: "past", points: line(past) }),
    drawing("circle", { class: "now", cx: x(now[0]), cy: y(now[1]), r: 6 }),
  );
}
