// Finding the titles that open a policy's sections, and which of those sections hold no text yet.

// Controls whose markup says that they open something.
const MARKED = "summary, [aria-expanded], [role=tab]";
const ACTIONS =
  "delete erase remove opt accept agree allow reject submit send save request turn enable disable sign log";
const ACTION = new RegExp(`^\\W*(${ACTIONS.replaceAll(" ", "|")}|unsubscribe|download|do not)\\b`, "i");

// Not a placeholder, such as "Loading, please wait".
const isSectionText = (text) => text.trim().split(/\s+/).length >= (/loading|please wait/i.test(text) ? 10 : 3);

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

// A script may draw its accordion anew at each press, so a section is known by its words and not by its element.
function sectionsOf(page) {
  const toggles = togglesOf(page);
  return toggles.map((toggle) => {
    const panel = panelOf(toggle, toggles);
    const isReadMore = READ_MORE.test(textOf(toggle));
    const place = isReadMore ? headOf(toggle).parentElement.textContent.trim().slice(0, 60) : "";
    const hasText = isSectionText(panel.map(textOf).join(" "));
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
