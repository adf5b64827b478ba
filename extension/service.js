// Asking the local service. A refusal is returned, not thrown: {error, detail}, where "offline" means no answer.

import { pairing } from "./settings.js";

const BUSY_TRIES = 5;

export async function ask(path, body) {
  const { port, token } = await pairing();
  const request = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body, redirect: "error" };
  try {
    for (let tries = 1; ; tries++) {
      const response = await fetch(`http://127.0.0.1:${port}/api/${path}`, request);
      if (response.status !== 429 || tries === BUSY_TRIES) return await response.json();
      await new Promise((resolve) => setTimeout(resolve, 1000 * tries));
    }
  } catch {
    return { error: "offline" };
  }
}
