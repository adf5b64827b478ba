// Asking the local service. A refusal is returned, not thrown: {error, detail}. The errors made here are "offline",
// "other_program" and "other_version".

import { pairing } from "./settings.js";

const BUSY_TRIES = 5;
const GREETING_MS = 15_000;

export async function ask(path, body) {
  const { port, token } = await pairing();
  const url = `http://127.0.0.1:${port}/api/${path}`;
  const request = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body, redirect: "error" };
  try {
    if (!(await isService(`http://127.0.0.1:${port}/api/`))) return { error: "other_program" };
    for (let tries = 1; ; tries++) {
      const response = await fetch(url, request);
      if (response.status !== 429 || tries === BUSY_TRIES) return ofThisVersion(await response.json());
      await new Promise((resolve) => setTimeout(resolve, 1000 * tries));
    }
  } catch (error) {
    return { error: error.name === "TimeoutError" ? "other_program" : "offline" };
  }
}

// The service refuses a request with no token in its own words. Asking that first keeps the token and the page from
// any other program on the port. It throws if nothing answers.
async function isService(url) {
  const greeting = { redirect: "manual", signal: AbortSignal.timeout(GREETING_MS) };
  const response = await fetch(url, greeting).catch(() =>
    fetch(url, { ...greeting, mode: "no-cors", redirect: "follow" }),
  );
  const answer = await response.json().catch(() => null);
  return answer?.error === "unpaired";
}

const ofThisVersion = (answer) => (answer.grade && !answer.view ? { error: "other_version" } : answer);
