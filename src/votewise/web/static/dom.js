// Elements are built from nodes and strings, never from markup, so users' text stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child));
  return node;
}

export function drawing(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Show `text` in the element, or hide the element if there is none. */
export function say(id, text) {
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
