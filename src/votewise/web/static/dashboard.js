import { showAudit } from "./audit.js";
import { curve } from "./curve.js";
import { byId, element, number, say } from "./dom.js";
import { api, hasSecret, keepSecret, toast } from "./owner.js";
import * as panels from "./panels.js";

const POLL_MILLISECONDS = 1500;
const drawnFrom = new Map();
let latest, timer;
let turn = 0;

/** Rows that move under the pointer would get the click that was meant for another. */
const isInUse = (panel) =>
  panel.querySelector(":focus-visible, .buttons:hover") ||
  (matchMedia("(hover: hover)").matches && panel.querySelector(".doubt:hover"));

async function draw(id, source, force) {
  const [panel, print] = [byId(id), JSON.stringify(source)];
  if (drawnFrom.get(id) === print || (!force && isInUse(panel))) return;
  drawnFrom.set(id, print);
  panel.replaceChildren(...(await panels[id](latest)));
}

function drawCurve() {
  if (latest) byId("curve").replaceChildren(curve(latest, byId("curve").clientWidth));
}

async function render(force) {
  const { model, workers, worker_count, measure } = latest;
  say("alert", latest.trouble && `Voting goes on from the last plan. ${latest.trouble}`);
  say("curve-title", `Expected ${measure}`);
  say("curve-note", model.reason ?? "The model's own estimate as votes came in, and its forecast.");
  const some = workers.length < worker_count;
  const shown = some ? `${number(workers.length)} of ${number(worker_count)}. ` : "";
  say("workers-note", `${shown}Accuracy with its 95% interval. Flagged workers get no more items.`);
  byId("figures").replaceChildren(...panels.figures(latest));
  drawCurve();
  await draw("mix", [latest.decided, latest.voted]);
  await draw("workers", workers, force);
  await draw("doubts", latest.doubts, force);
}

function showPage(open) {
  byId("board").hidden = byId("actions").hidden = !open;
  byId("login").hidden = open;
}

async function follow(force = false) {
  clearTimeout(timer);
  const own = ++turn;
  try {
    const data = await (await api("dashboard")).json();
    if (own !== turn) return;
    if (byId("board").hidden) showAudit(data.classes);
    latest = data;
    showPage(true);
    Object.assign(byId("live"), { textContent: "Live", className: "badge" });
    await render(force);
  } catch (error) {
    say("alert", error.status ? error.message : "");
    if (error.status === 401) return showPage(false);
    Object.assign(byId("live"), { textContent: "Offline", className: "badge warn" });
  }
  if (own === turn) timer = setTimeout(follow, POLL_MILLISECONDS);
}

async function download({ target: button }) {
  const name = `${button.dataset.table}.csv`;
  button.disabled = true;
  try {
    const href = URL.createObjectURL(await (await api(`downloads/${name}`)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast(error.message);
  }
  button.disabled = false;
}

async function copyLink() {
  const link = `${location.origin}${latest.link}${latest.id_param && `?${latest.id_param}=ID`}`;
  try {
    await navigator.clipboard.writeText(link);
    toast("The voting link is copied.");
  } catch {
    // Browsers offer the clipboard only over HTTPS and on this machine.
    prompt("The voting link", link);
  }
}

function open() {
  // The secret comes after the #, which a browser never sends, and is then taken out of sight.
  if (location.hash.length > 1) keepSecret(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  if (hasSecret()) follow();
  else showPage(false);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  keepSecret(byId("secret").value.trim());
  follow();
};
byId("copy").onclick = copyLink;
for (const button of byId("downloads").children) button.onclick = download;
addEventListener("changed", () => follow(true));
addEventListener("hashchange", open);
addEventListener("resize", drawCurve);
open();
