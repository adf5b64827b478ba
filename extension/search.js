// The search for a site's policy: the page itself, then its links in turn. The service judges each page.

import { ask } from "./service.js";

// A link may lead to a "privacy centre", which only links on to the policy.
const MOST_HOPS = 2;
const MOST_PAGES = 8;
const NO_LINK = "It has no link to a privacy policy of this site";
const UNFRAMED = {
  error: "unframed",
  detail: "its scripts run only in a tab of its own, and may add to its text: open it, and press the button there",
};

// `inPage` calls a function of the injected scripts by its name.
export async function findPolicy(inPage) {
  const own = await readOwnPage(inPage);
  const tried = new Set([own.url]);

  // The first fuller policy that the links lead to, or else the page's own reading, or else the most telling refusal.
  async function follow(answer, hops) {
    let failure;
    for (const link of hops < MOST_HOPS ? (answer.links ?? []) : []) {
      if (tried.has(link) || tried.size >= MOST_PAGES) continue;
      tried.add(link);
      const linked = await follow({ ...(await readLink(link, inPage, own.url)), link }, hops + 1);
      if (linked.words > (answer.words ?? 0)) return linked;
      if (!linked.grade) failure ??= linked;
    }
    if (answer.grade) return { ...answer, unreadLink: answer.is_short && failure?.link };
    return answer.seems_policy ? answer : (failure ?? answer);
  }

  if (own.error === "not_a_policy" && !own.seems_policy && !own.links.length) {
    return { ...own, detail: `${own.detail}. ${NO_LINK}` };
  }
  return follow(own, 0);
}

async function readOwnPage(inPage) {
  const page = await inPage("snapshot");
  if (!page.html) return { ...(await readLink(page.url, inPage)), url: page.url };
  let answer = await explain(page);
  // Nothing is pressed on any other page than a policy.
  if ((answer.grade || answer.seems_policy) && (await inPage("openSections"))) {
    answer = await explain(await inPage("snapshot"));
  }
  return { ...answer, url: page.url, isInPage: true };
}

// The address comes from the page, so it is fetched with the page's own rights, or else under the service's rules.
async function readLink(url, inPage, linkedFrom) {
  const fetched = (await inPage("fetchOwn", url)) ?? { url };
  const answer = await explain(fetched, linkedFrom);
  // Its scripts may call trackers, so they run only if the text needs them. Only they can follow a route.
  const hasRoute = new URL(fetched.url).hash !== "";
  const isWhole = answer.grade && !answer.is_short && !fetched.hasUnbuiltSections && !hasRoute;
  if (isWhole || !(fetched.hasScripts || (fetched.html && hasRoute))) return answer;
  const built = await inPage("runOwn", fetched.url);
  if (built) return explain(built, linkedFrom);
  return answer.grade || hasRoute || fetched.hasUnbuiltSections ? UNFRAMED : answer;
}

// With neither markup nor a file, the service fetches the address.
async function explain({ url, html, base64, type, otherTabs = [] }, linkedFrom = "") {
  const bytes = base64 && Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const body = html ? new Blob([html], { type: "text/html;charset=utf-8" }) : bytes && new Blob([bytes], { type });
  return { ...(await ask(`explain?${new URLSearchParams({ url, linked_from: linkedFrom })}`, body)), otherTabs };
}
