// The popup's behaviour. views.js makes what it shows.

import { ask } from "./service.js";
import { DEFAULT_PORT, pair, pairing } from "./settings.js";
import { crowdView, element, evidenceView, problemView, readingView, verdictView } from "./views.js";

const part = (id) => document.getElementById(id);
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });

async function showReading() {
  part("status").replaceChildren(element("p", {}, "Reading the policy…"));
  part("reading").replaceChildren();
  part("evidence").replaceChildren();
  const answer = await chrome.runtime.sendMessage({ tabId: tab.id });
  if (answer.grade) {
    part("status").replaceChildren(...verdictView(answer));
    part("reading").replaceChildren(...readingView(answer, (finding) => showEvidence(answer, finding)));
    return;
  }
  const { port } = await pairing();
  const start = port === DEFAULT_PORT ? "smallprint serve" : `smallprint serve --port ${port}`;
  part("status").replaceChildren(...problemView(answer, start, showAll));
  if (answer.error === "unpaired") {
    part("settings").open = true;
    part("token").select();
  }
}

let shown = {};

// Each further press on a finding goes to its next passage.
async function showEvidence(answer, finding) {
  const number = shown.finding === finding ? (shown.number + 1) % finding.evidence.length : 0;
  shown = { finding, number };
  const injection = { target: answer.target, func: (passage) => reveal(passage), args: [finding.evidence[number]] };
  const [outcome] = answer.isInPage ? await chrome.scripting.executeScript(injection).catch(() => []) : [];
  part("evidence").replaceChildren(...evidenceView(answer, finding, number, outcome?.result ?? "gone"));
  document.activeElement.scrollIntoView({ block: "nearest" });
}

async function showCrowd() {
  const { tosdr } = await chrome.storage.local.get("tosdr");
  part("offer").hidden = tosdr !== undefined;
  part("tosdr").checked = Boolean(tosdr);
  part("crowd").hidden = true;
  if (!tosdr || !/^https?:/.test(tab.url)) return;
  const crowd = await ask("tosdr", JSON.stringify({ site: new URL(tab.url).hostname }));
  part("crowd").replaceChildren(...crowdView(crowd));
  part("crowd").classList.toggle("rated", Boolean(crowd.rating));
  part("crowd").hidden = Boolean(crowd.error) || !part("tosdr").checked;
}

function showAll() {
  showReading();
  showCrowd();
}

async function switchCrowd(tosdr) {
  await chrome.storage.local.set({ tosdr });
  await showCrowd();
}

part("accept").onclick = () => switchCrowd(true);
part("decline").onclick = () => switchCrowd(false);
part("tosdr").onchange = (event) => switchCrowd(event.target.checked);
part("pairing").onsubmit = async (event) => {
  event.preventDefault();
  await pair(part("port").valueAsNumber, part("token").value.trim());
  part("settings").open = false;
  showAll();
};

const { port, token } = await pairing();
part("port").value = port;
part("token").value = token;
showAll();
