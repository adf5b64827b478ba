// The popup's behaviour. views.js makes what it shows.

import { problemView } from "./problems.js";
import { ask } from "./service.js";
import { pair, pairing } from "./settings.js";
import { tosdrResultView, element, evidenceView, readingView, verdictView } from "./views.js";

const part = (id) => document.getElementById(id);
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });

let refusedTokens = 0;

function showStatus(...children) {
  part("status").replaceChildren(...children);
  part("reading").replaceChildren();
  part("evidence").replaceChildren();
}

async function showReading() {
  showStatus(element("p", {}, "Reading the policy…"));
  const answer = await chrome.runtime.sendMessage({ tabId: tab.id });
  if (!answer.grade) return showProblem(answer);
  showStatus(...verdictView(answer));
  part("reading").replaceChildren(...readingView(answer, (finding) => showEvidence(answer, finding)));
}

async function showProblem(problem) {
  const paired = await pairing();
  refusedTokens = problem.error === "unpaired" && paired.token ? refusedTokens + 1 : 0;
  showStatus(...problemView(problem, { ...paired, refusedTokens }, showAll));
  const field = { unpaired: part("token"), other_program: part("port") }[problem.error];
  if (field) {
    part("settings").open = true;
    field.select();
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

async function showTosdrResult() {
  const { tosdr } = await chrome.storage.local.get("tosdr");
  part("offer").hidden = tosdr !== undefined;
  part("tosdr").checked = Boolean(tosdr);
  part("tosdr-result").hidden = true;
  if (!tosdr || !/^https?:/.test(tab.url)) return;
  const tosdrResult = await ask("tosdr", JSON.stringify({ site: new URL(tab.url).hostname }));
  part("tosdr-result").replaceChildren(...tosdrResultView(tosdrResult));
  part("tosdr-result").classList.toggle("rated", Boolean(tosdrResult.rating));
  part("tosdr-result").hidden = Boolean(tosdrResult.error) || !part("tosdr").checked;
}

function showAll() {
  showReading();
  showTosdrResult();
}

async function switchTosdr(tosdr) {
  await chrome.storage.local.set({ tosdr });
  await showTosdrResult();
}

chrome.runtime.onMessage.addListener(({ hasMoved }, sender) => {
  if (hasMoved && sender.tab.id === tab.id) showProblem({ error: "moved" });
});
part("accept").onclick = () => switchTosdr(true);
part("decline").onclick = () => switchTosdr(false);
part("tosdr").onchange = (event) => switchTosdr(event.target.checked);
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
