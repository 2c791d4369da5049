// Requests to the computer. The page's own address holds the token.
import { stored } from "../../web/page/stored.js";

const PATIENCE_MS = 5000;

const randomName = () => [...crypto.getRandomValues(new Uint32Array(3))].join("-");

// `phone` outlasts a reload. `page` does not.
const phone = stored("sessionStorage", "phone") ?? randomName();
stored("sessionStorage", "phone", phone);
export const WHO = String(new URLSearchParams({ phone, page: randomName() }));

/** The computer's answer was no, in words that may be shown. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} words
   */
  constructor(status, words) {
    super(words);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {{query?: Record<string, string>, body?: BodyInit, patienceMs?: number}} asked With a body, it is a POST.
 */
export async function ask(route, { query, body, patienceMs = PATIENCE_MS } = {}) {
  const request = { method: body === undefined ? "GET" : "POST", body, signal: AbortSignal.timeout(patienceMs) };
  const answer = await fetch(`${route}?${WHO}&${new URLSearchParams(query)}`, request);
  if (!answer.ok) throw new Refusal(answer.status, await answer.text());
  return answer;
}
