// Reads a tab's policy. This runs here and not in the popup, so that closing the popup does not stop it.

import { ask } from "./service.js";

const BADGE_COLOURS = { A: "#17693f", B: "#8a5d00", C: "#a82a1d" };
const KEEP_AWAKE_MS = 20_000;

chrome.runtime.onMessage.addListener(({ tabId }, _, respond) => {
  // Chrome stops a worker that calls none of its APIs for 30 seconds.
  const awake = setInterval(chrome.runtime.getPlatformInfo, KEEP_AWAKE_MS);
  readTab(tabId)
    .catch(() => ({ error: "closed", detail: "the browser does not let extensions read this page, or it is gone" }))
    .then(respond)
    .finally(() => clearInterval(awake));
  return true;
});

async function readTab(tabId) {
  const [{ documentId }] = await chrome.scripting.executeScript({ target: { tabId }, files: ["page.js", "marks.js"] });
  // Once the tab has moved on to another document, every call fails, so no result lands on the wrong page.
  const target = { tabId, documentIds: [documentId] };
  const inPage = async (name, ...args) => {
    const func = (name, args) => globalThis[name](...args);
    return (await chrome.scripting.executeScript({ target, func, args: [name, args] }))[0].result;
  };

  const { url, html } = await inPage("snapshot");
  const own = await (html ? explain(url, new Blob([html], { type: "text/html;charset=utf-8" })) : readAt(url, inPage));
  const answer = own.error === "not_a_policy" ? await readLinked(own, inPage) : { ...own, isInPage: Boolean(html) };

  await chrome.scripting.insertCSS({ target, files: ["marks.css"] });
  await inPage("mark", answer.isInPage && answer.grade ? answer.segments : []);
  await chrome.action.setBadgeText({ tabId, text: answer.grade ?? "" });
  await chrome.action.setTitle({ tabId, title: answer.grade ? `Grade ${answer.grade}: ${answer.verdict}` : "" });
  if (answer.grade) {
    await chrome.action.setBadgeBackgroundColor({ tabId, color: BADGE_COLOURS[answer.grade] });
    await chrome.action.setBadgeTextColor({ tabId, color: "#fff" });
  }
  return { ...answer, target };
}

function explain(url, content) {
  return ask(`explain?${new URLSearchParams({ url })}`, content);
}

// The address comes from the page, so it is fetched with the page's own rights, or else under the service's rules.
async function readAt(url, inPage) {
  const fetched = await inPage("fetchOwn", url);
  if (!fetched) return explain(url);
  const bytes = Uint8Array.from(atob(fetched.base64 ?? ""), (character) => character.charCodeAt(0));
  return explain(fetched.url, new Blob([bytes], { type: fetched.type }));
}

async function readLinked({ detail, links, elsewhere }, inPage) {
  let failure;
  for (const link of links) {
    let answer = await readAt(link, inPage);
    // A "privacy centre" only links to the policy.
    if (answer.links?.length && !answer.elsewhere) answer = await readAt(answer.links[0], inPage);
    if (answer.grade) return { ...answer, isLinked: true, elsewhere };
    failure ??= { ...answer, link };
  }
  return failure ?? { error: "not_a_policy", detail: `${detail}. It has no link to a privacy policy` };
}
