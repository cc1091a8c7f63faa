// Each function gives the contents of one panel, from the dashboard's data.

import { counted, element, number, percent } from "./dom.js";
import { bar, cell, change, empty, itemParts, muted, table } from "./owner.js";

const small = (words, onclick) => element("button", { className: "small", onclick }, words);
const aside = (words, onclick, title) =>
  element("button", { className: "small quiet", onclick, title }, words);

function figure(id, title, value, note, extra) {
  const shown = element("strong", { id, className: "figure" }, value);
  return element("div", { className: "panel" }, muted(title), shown, muted(note), extra);
}

export function figures(data) {
  const { budget, spent, promised, model } = data;
  const share = (amount) => amount / (budget || 1);
  const spend = bar([0, share(spent + promised), "faint"], [0, share(spent)]);
  const basis =
    data.measure === "cost"
      ? `and a cost of ${+model.expected_cost.toPrecision(3)} an item`
      : `about ${number(Math.round(model.expected_error * data.items))} of ${counted(data.items, "item")}`;
  return [
    figure("error", "Expected error", percent(model.expected_error), basis),
    figure("spent", "Spent", number(spent), `of ${number(budget)}`, spend),
    figure("votes", "Votes", number(data.votes), `${counted(data.pending, "request")} open`),
    figure("present", "Voting now", number(data.present), `of ${counted(data.worker_count, "worker")}`),
  ];
}

export function mix({ classes, decided, voted, items }) {
  const votes = voted.reduce((sum, count) => sum + count, 0);
  if (!votes) return [empty("No votes yet.")];
  return classes.map((name, place) => {
    const counts = `${counted(decided[place], "item")} · ${percent(decided[place] / items, 0)}`;
    return element(
      "div",
      {},
      element("p", { className: "spread" }, element("strong", {}, name), muted(counts)),
      bar([0, decided[place] / items]),
      bar([0, voted[place] / votes, "faint"]),
    );
  });
}

export function workers(data) {
  if (!data.workers.length) return [empty("Nobody has voted yet. Share the voting link.")];
  return [table(["Worker", "Votes", "Accuracy", ""], data.workers.map(workerRow))];
}

function workerRow(row) {
  const { worker, accuracy, accuracy_low: low, accuracy_high: high } = row;
  const include = change("workers/include", { worker }, `The votes of ${worker} count again.`);
  const exclude = change("workers/exclude", { worker }, `${worker} is excluded.`, include);
  const unlock = change("workers/unlock", { worker }, `${worker} can join from a new browser.`);
  const allow = change("workers/allow", { worker }, `${worker} may go on voting.`);
  const stopped = row.flagged && !row.allowed && !row.excluded;
  const status = ["excluded", "flagged", "weak"].find((name) => row[name]);
  const tone = row.excluded ? "badge off" : "badge warn";
  const measured = row.votes > 0 && accuracy != null;
  return element(
    "tr",
    {},
    cell(element("bdi", {}, worker), status && element("span", { className: tone }, status)),
    cell(number(row.votes)),
    cell(
      measured &&
        element(
          "div",
          { className: "inline", title: `95% interval: ${percent(low, 0)} to ${percent(high, 0)}` },
          percent(accuracy, 0),
          bar([low, high, "faint"], [accuracy - 0.025, accuracy + 0.025]),
        ),
    ),
    element(
      "td",
      { className: "buttons" },
      stopped && aside("Allow", allow, "Let them go on voting"),
      !stopped && row.locked && aside("Unlock", unlock, "Let them go on in another browser"),
      " ",
      !row.new && (row.excluded ? small("Include", include) : small("Exclude", exclude)),
    ),
  );
}

export async function doubts({ doubts: rows, classes }) {
  if (!rows.length) return [empty("The items that the votes leave most in doubt will be here.")];
  return Promise.all(rows.map((row) => doubtRow(row, classes)));
}

async function doubtRow({ item, card, decision, confidence, tally }, classes) {
  const known = (label) => ({ labels: [{ item, label }] });
  const withdraw = change("labels", known(null), `Item ${item} is left to the votes again.`);
  const options = classes.map((name) =>
    small(name, change("labels", known(name), `Item ${item} is now ${name}.`, withdraw)),
  );
  const votes = tally.flatMap((count, place) => (count ? [`${count} ${classes[place]}`] : []));
  const facts = [
    `${classes[decision]} at ${percent(confidence, 0)}`,
    `votes: ${votes.join(", ") || "none sure"}`,
    item,
  ];
  return element(
    "div",
    { className: "doubt" },
    element("div", { className: "card" }, ...(await itemParts(item, card))),
    element(
      "div",
      { className: "spread" },
      muted(facts.join(" · ")),
      element("div", { className: "options" }, ...options),
    ),
  );
}
