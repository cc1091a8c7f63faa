// The owner's calls to the server, and the small pieces that the dashboard's panels share.

import { cardParts } from "./card.js";
import { byId, element } from "./dom.js";
import { send } from "./http.js";

const SECRET = "votewise owner";
const TOAST_MILLISECONDS = 8000;
let toastTimer;

export const hasSecret = () => Boolean(sessionStorage.getItem(SECRET));
export const keepSecret = (secret) => sessionStorage.setItem(SECRET, secret);
export const api = (path, body) => send(`/api/${path}`, sessionStorage.getItem(SECRET), body);
export const itemParts = (item, card) => cardParts(card, () => api("image", { item }));

export function toast(text, undo) {
  const button = undo && element("button", { className: "link", onclick: undo }, "Undo");
  byId("toast").replaceChildren(element("span", {}, text), button || "");
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MILLISECONDS);
}

/** A click handler that makes a change, says how it went, and has the dashboard drawn again. */
export function change(path, body, message, undo) {
  return async (event) => {
    if (event.detail > 1) return;
    try {
      await api(path, body);
      toast(message, undo);
    } catch (error) {
      toast(error.message);
    }
    dispatchEvent(new Event("changed"));
  };
}

/** A track with one stretch for each [from, to, className], as shares of its width. */
export function bar(...stretches) {
  const spans = stretches.map(([from, to, className = ""]) => {
    const span = element("span", { className });
    Object.assign(span.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
    return span;
  });
  return element("div", { className: "bar" }, ...spans);
}

export function table(headings, rows) {
  const head = element("tr", {}, ...headings.map((name) => element("th", {}, name)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
}

export const cell = (...children) => element("td", {}, ...children);
export const empty = (text) => element("p", { className: "empty" }, text);
export const muted = (text) => element("span", { className: "muted" }, text);
