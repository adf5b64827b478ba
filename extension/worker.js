// Reads a tab's policy and keeps its badge. This runs here and not in the popup, so that closing the popup does not stop it.

import { findPolicy } from "./search.js";

const PAGE_SCRIPTS = ["shown.js", "sections.js", "page.js", "linked.js", "marks.js"];
const BADGE_COLOURS = { A: "#19683f", B: "#4a6b14", C: "#7d5400", D: "#a8431c", E: "#8f1d1d" };
const KEEP_AWAKE_MS = 20_000;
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
      .catch(() => CLOSED)
      .then(respond)
      .finally(() => clearInterval(awake));
    lastReading.set(tabId, reading);
  }
  return true;
});

async function readTab(tabId) {
  const hasScripts = () => typeof snapshot === "function";
  const [{ documentId, result }] = await chrome.scripting.executeScript({ target: { tabId }, func: hasScripts });
  // Once the tab has loaded another document, every call fails, so no result lands on the wrong page.
  const target = { tabId, documentIds: [documentId] };
  if (!result) {
    await chrome.scripting.executeScript({ target, files: PAGE_SCRIPTS });
    await chrome.scripting.insertCSS({ target, files: ["marks.css"] });
  }
  const inPage = async (name, ...args) => {
    const func = (name, args) => globalThis[name](...args);
    return (await chrome.scripting.executeScript({ target, func, args: [name, args] }))[0].result;
  };

  const moves = await inPage("countMoves");
  const answer = await findPolicy(inPage);
  const segments = answer.isInPage && answer.grade ? answer.segments : [];
  if (!(await inPage("markUnlessMoved", segments, moves))) return { error: "moved" };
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
