// Reads a tab's policy and keeps its badge. This runs here and not in the popup, so that closing the popup does not stop it.

import { findPolicy } from "./search.js";

// Injected scripts cannot be modules, so these share one scope.
const PAGE_SCRIPTS = ["shown.js", "toggles.js", "sections.js", "page.js", "linked.js", "marks.js"];
const BADGE_COLOURS = { A: "#19683f", B: "#4a6b14", C: "#7d5400", D: "#a8431c", E: "#8f1d1d" };
const KEEP_AWAKE_MS = 20_000;
const MOVED = { error: "moved" };
const CLOSED = { error: "closed", detail: "the browser does not let extensions read this page, or it is gone" };

// Two readings of one tab at once would press each other's sections.
const lastReading = new Map();

chrome.runtime.onMessage.addListener(({ tabId, hasMoved }, sender, respond) => {
  if (hasMoved) showBadge(sender.tab.id, {}).then(respond);
  else if (sender.origin === location.origin) {
    // Chrome stops a worker that calls none of its APIs for 30 seconds.
    const awake = setInterval(chrome.runtime.getPlatformInfo, KEEP_AWAKE_MS);
    const reading = Promise.resolve(lastReading.get(tabId))
      .then(() => readTab(tabId))
      .catch((error) => (error === MOVED ? MOVED : CLOSED))
      .then(respond)
      .finally(() => clearInterval(awake));
    lastReading.set(tabId, reading);
  }
  return true;
});

async function readTab(tabId) {
  const isInjected = () => typeof snapshot === "function";
  const [{ documentId, result }] = await chrome.scripting.executeScript({ target: { tabId }, func: isInjected });
  // Once the tab has loaded another document or its site has moved on, every call fails, so that nothing lands on the
  // wrong page.
  const target = { tabId, documentIds: [documentId] };
  const run = async (func, ...args) => (await chrome.scripting.executeScript({ target, func, args }))[0].result;
  if (!result) {
    await chrome.scripting.executeScript({ target, files: PAGE_SCRIPTS });
    await chrome.scripting.insertCSS({ target, files: ["marks.css"] });
  }
  const moves = await run(() => watched.moves);
  const call = async (moves, name, args) => moves === watched.moves && { value: await globalThis[name](...args) };
  const inPage = async (name, ...args) => {
    const outcome = await run(call, moves, name, args);
    if (outcome === false) throw MOVED;
    return outcome.value;
  };

  const answer = await findPolicy(inPage);
  await inPage("mark", answer.isInPage && answer.grade ? answer.segments : []);
  await showBadge(tabId, answer);
  return { ...answer, target };
}

function showBadge(tabId, { grade, verdict }) {
  return Promise.all([
    chrome.action.setBadgeText({ tabId, text: grade ?? "" }),
    chrome.action.setTitle({ tabId, title: grade ? `Grade ${grade}: ${verdict}` : "" }),
    grade && chrome.action.setBadgeBackgroundColor({ tabId, color: BADGE_COLOURS[grade] }),
    chrome.action.setBadgeTextColor({ tabId, color: "#fff" }),
  ]);
}
