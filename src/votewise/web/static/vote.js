import { cardParts } from "./card.js";
import { byId, counted, element, number, say } from "./dom.js";
import { keysFor, listen } from "./keys.js";
import { call, idFromLink, leave, remembered } from "./voter.js";

const NAME = `votewise name ${location.pathname}`;
const POLL_MILLISECONDS = 400;
const REDIRECT_MILLISECONDS = 4000;

let worker, named, screen, timer;
let busy = false;

function showOnly(section) {
  for (const id of ["join", "vote", "wait", "done"]) byId(id).hidden = id !== section;
  const working = ["vote", "wait", "done"].includes(section);
  byId("standing").hidden = byId("tools").hidden = !working;
  byId("progress").hidden = !(working && screen.quota);
  byId("instructions").hidden = section === "done" || !byId("instruction-text").textContent;
}

async function act(action, details = {}) {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  byId("vote").ariaBusy = "true";
  try {
    await show(await call(action, { worker, ...details }));
  } catch (error) {
    screen = undefined;
    say("alert", error.message);
    showOnly(named && error.status !== 404 ? "join" : null);
  } finally {
    busy = false;
    byId("vote").ariaBusy = "false";
    document.querySelector(".chosen")?.classList.remove("chosen");
  }
}

async function show(next) {
  if (next.card) {
    const image = () => call("image", { worker, ticket: next.ticket });
    byId("card").replaceChildren(...(await cardParts(next.card, image)));
  }
  const before = screen?.state;
  screen = next;
  if (named) remembered(NAME, worker);
  const { state, votes, quota } = screen;
  say("alert", screen.dropped ? "That item was no longer open, so your answer was not counted." : "");
  say("who", worker);
  say("count", quota ? `${number(votes)} of ${number(quota)}` : counted(votes, "vote"));
  Object.assign(byId("progress"), { max: quota || 1, value: votes });
  byId("undo").disabled = screen.undo === null;
  byId("unsure").hidden = state !== "vote";
  showOnly(state);

  if (state === "wait") timer = setTimeout(() => act("next"), POLL_MILLISECONDS);
  if (state === "done") showEnd();
  if (state === "vote" && before !== "vote") byId("card").focus({ preventScroll: true });
  if (byId("card").getBoundingClientRect().top < 0) byId("card").scrollIntoView();
}

function showEnd() {
  const { votes, quota, code, redirect } = screen;
  say("done-title", votes ? "Thank you!" : "Nothing to vote on");
  say(
    "done-text",
    votes
      ? `That is all for now. You gave ${counted(votes, "vote")}, and everything is saved.`
      : "No more votes are needed at the moment. Thank you for coming.",
  );
  byId("code").textContent = code;
  byId("completion").hidden = !code;
  Object.assign(byId("redirect"), { href: redirect, hidden: !redirect });
  byId("more").hidden = Boolean(code || redirect || (quota && votes >= quota));
  byId("done").focus();
  // The pause leaves time to undo the last vote.
  if (redirect) timer = setTimeout(() => location.assign(redirect), REDIRECT_MILLISECONDS);
}

function vote(answer, button) {
  if (busy || screen?.state !== "vote") return;
  button.classList.add("chosen");
  act("vote", { ticket: screen.ticket, answer });
}

function undo() {
  if (screen && screen.undo !== null) act("undo", { ticket: screen.undo });
}

function offerChoices({ classes, unsure }) {
  const keys = keysFor(classes);
  const buttons = classes.map((name, place) => {
    const own = keys[place] === name.toLowerCase();
    const hint = !own && element("kbd", { ariaHidden: "true" }, keys[place]);
    return element("button", { ariaKeyShortcuts: keys[place] }, hint, element("bdi", {}, name));
  });
  byId("choices").append(...buttons);
  byId("choices").parentElement.classList.toggle("few", classes.length <= 6);
  say("unsure-name", unsure);

  const actions = new Map(["backspace", "u"].map((key) => [key, undo]));
  if (keys.includes("u")) say("undo-key", "Backspace");
  [...buttons, byId("unsure")].forEach((button, answer) => {
    // The second half of a double click would land on the next item.
    button.onclick = (event) => event.detail < 2 && vote(answer, button);
    actions.set(keys[answer] ?? "?", () => vote(answer, button));
  });
  listen(actions);
}

function askName() {
  showOnly("join");
  byId("name").focus();
}

async function start() {
  const task = await call("task");
  say("instruction-text", task.instructions);
  offerChoices(task);
  worker = idFromLink(task.id_param);
  if (!worker && task.id_param) {
    throw new Error("This link has no participant id. Open it from the site that invited you.");
  }
  named = !worker;
  byId("switch").hidden = !named;
  worker ||= remembered(NAME);
  if (worker) await act("next");
  else askName();
}

byId("undo").onclick = undo;
byId("more").onclick = () => act("next");
byId("join").onsubmit = (event) => {
  event.preventDefault();
  worker = byId("name").value.trim();
  act("next");
};
byId("switch").onclick = () => {
  if (busy) return;
  clearTimeout(timer);
  leave(worker);
  remembered(NAME, "");
  screen = undefined;
  askName();
};
addEventListener("pagehide", () => screen && leave(worker));
addEventListener("pageshow", (event) => event.persisted && screen && act("next"));
start().catch((error) => say("alert", error.message));
