// The audit panel: draw a sample, label it item by item, and read the intervals.

import { byId, element, number, percent } from "./dom.js";
import { api, bar, cell, itemParts, muted, table, toast } from "./owner.js";

const DEFAULT_SIZE = 200;
let classes;

const get = async (path) => (await api(path)).json();

/** Run one step with the panel's buttons off, so that no click lands on what comes next. */
async function step(work) {
  const buttons = () => [...byId("audit").querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  for (const button of buttons()) button.disabled = true;
  try {
    byId("audit").replaceChildren(...(await work()));
  } catch (error) {
    toast(error.message);
  }
  for (const button of buttons()) button.disabled = false;
  if (byId("audit").querySelector(".card")) buttons()[focused]?.focus({ preventScroll: true });
}

async function current() {
  const next = await get("audit/next");
  if (!next) return [drawForm("Draw a sample")];
  return next.waiting ? question(next) : result(await get("audit"));
}

function drawForm(words) {
  const size = element("input", { id: "size", type: "number", min: 1, max: 10000, required: true });
  size.value = DEFAULT_SIZE;
  const onsubmit = (event) => {
    event.preventDefault();
    step(() => api("audit", { n: size.valueAsNumber }).then(current));
  };
  const label = element("label", { htmlFor: "size" }, "Items");
  return element("form", { className: "inline", onsubmit }, label, size, element("button", {}, words));
}

async function question(next) {
  const answer = async (label) => {
    await api("audit/labels", { audit: next.number, labels: [{ item: next.item, label }] });
    toast(`Your label: ${label}.`, () => step(() => question(next)));
    return current();
  };
  const options = [...classes, next.unsure].map((label) =>
    element("button", { onclick: (event) => event.detail < 2 && step(() => answer(label)) }, label),
  );
  const done = next.size - next.waiting;
  return [
    bar([0, done / next.size]),
    element("div", { className: "card" }, ...(await itemParts(next.item, next.card))),
    element(
      "div",
      { className: "spread" },
      element("div", { className: "options" }, ...options),
      muted(`${number(done)} of ${number(next.size)} labelled`),
    ),
  ];
}

function result(audit) {
  const rows = audit.intervals.map((row) => {
    const shown = (value) =>
      value === null ? "–" : row.measure === "cost" ? value.toFixed(3) : percent(value);
    const name = row.class === null ? row.measure : `${row.measure} of ${row.class}`;
    const interval = `${shown(row.low)} to ${shown(row.high)}`;
    return element("tr", {}, cell(name), cell(shown(row.estimate)), cell(interval));
  });
  const note =
    `From ${number(audit.items.length)} items. The model expected an error of ` +
    `${percent(audit.expected_error)}.${audit.outdated ? " The evidence has changed since." : ""}`;
  return [table(["Measure", "Estimate", "95% interval"], rows), muted(note), drawForm("Draw again")];
}

export function showAudit(names) {
  classes = names;
  step(current);
}
