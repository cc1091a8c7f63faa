// Who the voter is, and their calls to the server.

import { pause, say } from "./dom.js";
import { send } from "./http.js";

const USUAL_ID_PARAMS = ["PROLIFIC_PID", "workerId", "participantId", "worker"];
const REPLY_MILLISECONDS = 20_000;
const link = location.pathname;

/** A browser that blocks storage can still vote, until the page is closed. */
export function remembered(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return value ?? null;
  }
}

const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(6)), (part) => part.toString(16)).join("");
const secret = remembered("votewise secret") ?? remembered("votewise secret", randomHex());

export function idFromLink(param) {
  const query = new URLSearchParams(location.search);
  const ids = (param ? [param] : USUAL_ID_PARAMS).map((name) => query.get(name)?.trim());
  // A placeholder that the panel did not fill in would make everybody one voter.
  return ids.find((id) => id && id !== "ID" && !/[{}%]/.test(id));
}

/** Tries until the server answers; sending a call twice does no harm. */
export async function call(action, body) {
  for (let failures = 0; ; failures++) {
    try {
      const signal = AbortSignal.timeout(REPLY_MILLISECONDS);
      const response = await send(`${link}/${action}`, secret, body, { signal });
      const reply = action === "image" ? new Response(await response.blob()) : await response.json();
      if (failures) say("alert", "");
      return reply;
    } catch (error) {
      if (error.status < 500 && error.status !== 429) throw error;
      say("alert", "The server is not answering. Keep this page open: it will try again.");
      await pause(Math.min(250 * 2 ** failures, 4000));
    }
  }
}

export function leave(worker) {
  return send(`${link}/leave`, secret, { worker }, { keepalive: true }).catch(() => {});
}
