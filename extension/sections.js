// Sections whose text a script builds only when they are opened. They are opened in turn, and what each held is kept,
// since opening one often empties another.

// Controls whose markup says that they open something.
const MARKED = "summary, [aria-expanded], [role=tab]";
const ACTION =
  /^\W*(delete|erase|remove|opt|accept|agree|allow|reject|submit|send|save|do not|request|turn|enable|disable|sign|log|unsubscribe|download)\b/i;
const MOST_SECTIONS = 100;
const MOST_FAILURES = 4;
// Fewer words than these are a placeholder: "Loading…".
const SHORTEST_SECTION = 3;

// For each document, the markup that each section has held, by its name.
const builtSections = new WeakMap();

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function until(isDone, milliseconds) {
  for (const end = Date.now() + milliseconds; !isDone() && Date.now() < end;) await pause(30);
  return isDone();
}

// Whether pressing it can do no more than open something.
function isSafeToPress(control) {
  const submits = control.form && control.type === "submit" && !control.hasAttribute("aria-expanded");
  const isMarked = control.matches(MARKED);
  return (
    !leavesPage(control) &&
    !submits &&
    !control.matches("[aria-haspopup]") &&
    (isMarked || !ACTION.test(textOf(control)))
  );
}

function press(control) {
  if (control.localName === "summary" && control.parentElement.open) return;
  if (isSafeToPress(control)) control.click();
}

// The titles that open a section of the policy, in the page's order.
function togglesOf(page) {
  const title = titleOf(page);
  let toggles = [];
  walkPage(title?.closest("main, [role=main]") ?? page, (node) => {
    if (node === title) toggles = toggles.filter((each) => each.contains(title));
    if (node.nodeType === Node.ELEMENT_NODE && isToggle(node)) toggles.push(node);
  });
  // Of a heading and the button in it, the button.
  return toggles.filter((each, number) => !each.contains(toggles[number + 1] ?? null));
}

function isToggle(element) {
  if (!isPressable(element) || !isTitleLength(element) || isInSiteMenu(element) || !isSafeToPress(element))
    return false;
  if (isTab(element) && isOtherEdition(element)) return false;
  if (element.matches("[role=tab]")) return true;
  if (element.closest("nav, aside, [role=navigation], [role=combobox]")) return false;
  if (element.matches(MARKED) || READ_MORE.test(textOf(element))) return true;
  // A plain button may do anything, so it is pressed only in a heading or an accordion.
  const next = element.nextElementSibling;
  const hasEmptyPanel = !element.matches("button, label") && next?.matches("div, section, dd") && !textOf(next);
  const isHeading = element.closest(HEADING) || element.querySelector(HEADING);
  return Boolean(hasEmptyPanel || isHeading || [element, ...holdersOf(element).slice(0, 1)].some(hasAccordionName));
}

// The outermost element that holds a toggle and no other text.
function headOf(toggle) {
  if (toggle.matches("[role=tab]")) return toggle.closest("nav") ?? toggle.closest("[role=tablist]") ?? toggle;
  return [toggle, ...holdersOf(toggle)].findLast((each) => textOf(each) === textOf(toggle));
}

// The elements that now hold a toggle's text.
function panelOf(toggle, toggles) {
  const controlled = toggle.getRootNode().getElementById(toggle.getAttribute("aria-controls"));
  if (toggle.matches("[role=tab]")) {
    // Tabs may share one panel, which holds the selected tab's text.
    const panels = controlled ? [controlled] : [...toggle.getRootNode().querySelectorAll("[role=tabpanel]")];
    return panels.filter((each) => isHidden(each) !== toggle.matches("[aria-selected=true]"));
  }
  if (toggle.hasAttribute("aria-controls")) return controlled ? [controlled] : [];
  const titles = toggles.filter((each) => isAlike(each, toggle)).map(textOf);
  const panel = [];
  for (let next = headOf(toggle).nextElementSibling; next; next = next.nextElementSibling) {
    if (titles.some((title) => textOf(next).startsWith(title))) break;
    if (!UNREAD.test(next.localName)) panel.push(next);
  }
  // What is in plain view after a closed section is not part of it.
  const isClosed = toggle.matches("[aria-expanded=false], details:not([open]) > summary");
  const isFolded = (each) => !each.checkVisibility() || [each, ...each.children].some(isFoldedAway);
  return isClosed ? panel.filter(isFolded) : panel;
}

const isFoldedAway = (element) => isHidden(element) || isCollapsed(element) || element.hidden === "until-found";

// A script may draw its accordion anew at each press, so a section is known by its words and not by its element.
function sectionsOf(page) {
  const toggles = togglesOf(page);
  return toggles.map((toggle) => {
    const panel = panelOf(toggle, toggles);
    const isReadMore = READ_MORE.test(textOf(toggle));
    const place = isReadMore ? headOf(toggle).parentElement.textContent.trim().slice(0, 60) : "";
    const hasText = panel.map(textOf).join(" ").trim().split(" ").length >= SHORTEST_SECTION;
    const isMarked = toggle.matches(MARKED);
    const isOpen = toggle.matches("[aria-expanded=true], [aria-selected=true], [open] > summary");
    const isUnbuilt = !isOpen && (!hasText || (isReadMore && !isMarked));
    return {
      name: place + textOf(toggle).replace(/\P{L}/gu, ""),
      toggle,
      panel,
      hasText,
      isMarked,
      isReadMore,
      isUnbuilt,
    };
  });
}

function unbuiltSections(page) {
  const sections = sectionsOf(page);
  // An unmarked title is known by the others like it. Whatever follows the last of them may pass for its text.
  const emptyLike = ({ toggle }) => sections.filter((each) => each.isUnbuilt && isAlike(each.toggle, toggle));
  const isInSeries = (section) => emptyLike(section).some((each) => each !== section);
  // A table of contents repeats the titles.
  const lines = page.body.innerText.split("\n").map((line) => line.trim());
  const isRepeated = ({ toggle }) => lines.filter((line) => line === toggle.innerText?.trim()).length > 1;
  return sections.filter((each) =>
    each.isMarked || each.isReadMore ? each.isUnbuilt : isInSeries(each) && !isRepeated(each),
  );
}

// Says whether there were any to open.
async function openSections(page = document) {
  const built = builtSections.get(page) ?? builtSections.set(page, new Map()).get(page);
  const names = new Set();
  const pressed = new Set();
  const { moves } = watched;
  for (let failures = 0; ;) {
    for (const { name } of unbuiltSections(page)) names.add(name);
    const sections = sectionsOf(page);
    const next = sections.find(({ name }) => names.has(name) && !pressed.has(name));
    if (!next && !pressed.size) break;
    keepText(page, sections, built);
    if (!next || failures === MOST_FAILURES || pressed.size === MOST_SECTIONS || moves !== watched.moves) break;
    pressed.add(next.name);
    failures = (await openSection(next)) ? 0 : failures + 1;
  }
  return pressed.size > 0;
}

// The most that each section has held, which for an outer one includes its emptied inner ones.
function keepText(page, sections, built) {
  const [emptied, content] = [emptiedSections(page), contentOf(page)];
  const sizeOf = (parts = []) => parts.reduce((size, { markup }) => size + markup.length, 0);
  for (const { name, panel } of sections.filter((each) => each.hasText && !each.isReadMore)) {
    const parts = panel.map((each) => ({
      text: contentTextOf(each, content),
      markup: markupOf(each, emptied, content),
    }));
    if (sizeOf(parts) > sizeOf(built.get(name))) built.set(name, parts);
  }
}

// Waits for new words, which may have to be fetched, and then until no more come. Says whether any came.
async function openSection({ toggle }) {
  const { body } = toggle.ownerDocument;
  const known = new Set(body.innerText.split("\n"));
  const isNew = (line) => !known.has(line) && line.trim().split(/\s+/).length >= SHORTEST_SECTION;
  press(toggle);
  if (!(await until(() => body.innerText.split("\n").some(isNew), 3000))) return false;
  await untilQuiet(body, () => 60, 2000);
  return true;
}

async function untilQuiet(element, quietFor, milliseconds) {
  let [text, since] = [null, 0];
  await until(() => {
    if (text !== element.textContent) [text, since] = [element.textContent, Date.now()];
    return Date.now() - since >= quietFor();
  }, milliseconds);
}

// The markup of the sections that are empty again, by the element that each should follow.
function emptiedSections(page) {
  const built = builtSections.get(page);
  const emptied = new Map();
  const present = built && contentTextOf(page);
  for (const { name, toggle } of built ? sectionsOf(page) : []) {
    const missing = (built.get(name) ?? []).filter(({ text }) => !present.includes(text));
    const head = headOf(toggle);
    emptied.set(head, (emptied.get(head) ?? "") + missing.map(({ markup }) => markup).join(""));
  }
  return emptied;
}

// Opens the sections that held these letters, from the outermost in.
async function reopenSections(letters) {
  for (const [name, parts] of builtSections.get(document) ?? []) {
    const held = parts.map(({ markup }) => markup.replace(/<[^>]*>|&#\d+;/g, "")).join("");
    if (!Array.from(held, lettersOf).join("").includes(letters)) continue;
    const section = sectionsOf(document).find((each) => each.name === name);
    if (section && !section.panel.some((each) => contentTextOf(each) === parts[0].text)) await openSection(section);
  }
}
