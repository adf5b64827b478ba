// Which parts of a page are its content, as only a browser can tell: what it shows, and its collapsed sections.
// Banners that float over it, other views of a single-page site and other regions' tabs are not.

const PRESSABLE = "button, summary, label, [role=button], [role=tab], [aria-expanded], [onclick]";
const HEADING = "h2, h3, h4, h5, h6, dt, [role=heading]";
const READ_MORE = /^\W*((read|show|see|view|load) (more|all|the (full|rest|whole)|full)|expand|continue reading)\b/i;
const ACCORDION_NAME = /accordion|collaps|expand|disclos|faq/i;
const CONSENT_BUTTON = /^(i |yes,? )?(accept|agree|allow|reject|decline|got it|ok|okay)\b.{0,25}$/i;
const LONGEST_TITLE = 25;

const textOf = (element) => element.textContent.trim().replace(/\s+/g, " ");
const wordsIn = (element) => (element.innerText ?? "").split(/\s+/).filter(Boolean).length;
const isTitleLength = (element) => textOf(element) && textOf(element).split(" ").length <= LONGEST_TITLE;
const isAlike = (one, other) => one.localName === other.localName && one.classList[0] === other.classList[0];
const hasPointer = (element) => Boolean(element) && getComputedStyle(element).cursor === "pointer";
const isPressable = (element) =>
  element.matches(PRESSABLE) || (hasPointer(element) && !hasPointer(element.parentElement));
const hasAccordionName = (element) => ACCORDION_NAME.test(element.getAttribute("class") ?? "");
const leavesPage = (control) =>
  !/^(#(?![/!])|javascript:)/.test(control.closest("a[href]")?.getAttribute("href") ?? "#");

function holdersOf(node) {
  const holder = node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  return holder ? [holder, ...holdersOf(holder)] : [];
}

// By its own style, and not only because an ancestor is.
function isHidden(element) {
  const { display, visibility, opacity, position, left } = getComputedStyle(element);
  const isPutAside = position === "absolute" && (opacity === "0" || parseFloat(left) < -2000);
  const inherited = element.parentElement ? getComputedStyle(element.parentElement).visibility : "visible";
  return display === "none" || (visibility !== "visible" && inherited === "visible") || isPutAside;
}

// Cut off by `max-height` or the like, in part or whole.
function isCollapsed(element) {
  const { overflowY, maxHeight, webkitLineClamp } = getComputedStyle(element);
  if (!/hidden|clip/.test(overflowY) || element.scrollHeight <= element.clientHeight + 1) return false;
  return element.clientHeight < 2 || maxHeight !== "none" || webkitLineClamp !== "none";
}

const isFoldedAway = (element) => isHidden(element) || isCollapsed(element) || element.hidden === "until-found";

const asksConsent = (element) =>
  [...element.querySelectorAll("button, a")].some((each) => CONSENT_BUTTON.test(textOf(each)));

function isFloating(element) {
  const { position } = getComputedStyle(element);
  if (position === "fixed" || element.matches("dialog, [aria-modal=true]")) return true;
  return /sticky|absolute/.test(position) && asksConsent(element);
}

function isInSiteMenu(element) {
  const around = element.closest("header, footer, [role=banner], [role=contentinfo], body > nav");
  return Boolean(around && !around.parentElement.closest("main, article, section, [role=main]"));
}

// The heading that names the page as a policy. A banner's counts only where the page has none of its own.
function titleOf(page) {
  const titles = ["h1", "h2", "h3"]
    .flatMap((level) => [...page.querySelectorAll(level)])
    .filter((each) => /privacy|data (protection|policy)|datenschutz/i.test(each.textContent) && each.checkVisibility());
  return titles.find((each) => !holdersOf(each).some(isFloating)) ?? titles[0];
}

// What a reader presses to open a section: the title right before it, or a "Read more" after it.
function openerOf(section) {
  let outer = section;
  while (!outer.previousElementSibling && outer.parentElement && textOf(outer.parentElement) === textOf(section)) {
    outer = outer.parentElement;
  }
  const after = outer.nextElementSibling ?? outer.parentElement?.nextElementSibling;
  if (after && isTitleLength(after) && READ_MORE.test(textOf(after))) return after.querySelector("button, a") ?? after;

  const [before, next] = [shownBeside(outer, "previousElementSibling"), shownBeside(outer, "nextElementSibling")];
  if (!before || !isTitleLength(before) || isInSiteMenu(before)) return null;
  // These choose among panels: a menu, a list of regions, the label of a radio button, a strip of tabs.
  const controls = [...before.querySelectorAll(`a, ${PRESSABLE}`)].filter(textOf);
  const isChoice = before.matches("nav, select, :has(select)") || before.control?.type === "radio";
  if (isChoice || new Set(controls.map(textOf)).size > 1) return null;
  const control = controls.at(-1) ?? before;
  if (isPressable(control) || hasAccordionName(before) || hasAccordionName(outer)) {
    return leavesPage(control) ? null : control;
  }
  // A script may listen to a plain heading, which then has no text but this, or is one of several like it.
  const isHeading = before.matches(HEADING) || before.querySelector(HEADING);
  const followsPanel = before.previousElementSibling && isHidden(before.previousElementSibling);
  return isHeading && (!next || isAlike(next, before) || followsPanel) ? before : null;
}

function shownBeside(element, direction) {
  const beside = element[direction];
  return beside && isHidden(beside) ? shownBeside(beside, direction) : beside;
}

// Tabs stand side by side, and the titles of sections one above the other.
function isTab(control) {
  const item = control.closest("li") ?? control;
  const isBeside = (other) =>
    other?.offsetWidth > 0 && other.offsetTop === item.offsetTop && isAlike(other, item) && textOf(other);
  return control.matches("[role=tab]") || [item.previousElementSibling, item.nextElementSibling].some(isBeside);
}

// A function from a panel to the tab or link that switches to it, by the panel's id or else by its place.
function switchesOf(page) {
  const byId = new Map();
  for (const control of page.querySelectorAll(`a, li, [aria-controls], ${PRESSABLE}`)) {
    for (const { name, value } of control.attributes) {
      if (!/^(aria-controls|onclick|data-.*)$/.test(name) && !(name === "href" && value[0] === "#")) continue;
      for (const id of value.match(/[\w-]+/g) ?? []) if (!byId.has(id)) byId.set(id, control);
    }
  }
  return (panel) => {
    const tab = panel.matches("[role=tabpanel]") && page.getElementById(panel.getAttribute("aria-labelledby"));
    return tab || byId.get(panel.id) || tabByPlace(panel);
  };
}

function tabByPlace(panel) {
  const panels = [...(panel.parentElement?.children ?? [])].filter((each) => isAlike(each, panel));
  const strip = panels[0]?.previousElementSibling ?? panel.parentElement?.previousElementSibling;
  const tabs = ["[role=tab]", "button", "li"].map((kind) => strip?.querySelectorAll(kind) ?? []);
  return panels.length > 1 ? tabs.find((each) => each.length === panels.length)?.[panels.indexOf(panel)] : undefined;
}

// Labels of tabs that hold another edition or another document, and not a further part of this one.
const REGION_CODE = /\b(EU|EEA|UK|USA?|U\.S|ROW|APAC|EMEA|GDPR|CCPA|CPRA|LGPD|EN|DE|FR|ES)\b/;
const EDITION = (() => {
  const alphabet = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const regions = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  const countries = alphabet.flatMap((first) => alphabet.map((second) => regions.of(first + second)));
  const names = [
    "europe(an)?|americas?|asia|africa|rest of|global|worldwide|(other|all) (regions|countries|states)",
    "california|virginia|colorado|connecticut|nevada|texas|utah|oregon|washington|quebec",
    "english|deutsch|german|français|french|español|spanish|italiano|português|nederlands",
    "terms|imprint|previous|archived?|refunds?|returns|shipping",
    ...countries.filter(Boolean).map((name) => name.replace(/\W/g, ".")),
  ];
  return new RegExp(`\\b(${names.join("|")})\\b`, "i");
})();

function isOtherEdition(tab) {
  const namesEdition = (each) => REGION_CODE.test(textOf(each)) || EDITION.test(textOf(each));
  const strip = tab.closest("[role=tablist], ul, ol") ?? tab.parentElement;
  const others = [...strip.children].filter((each) => !each.contains(tab) && isTitleLength(each));
  // Among regions, a tab that is named "Default" is one too.
  return namesEdition(tab) || (others.length > 1 && others.every(namesEdition));
}

// `isLeftOut` judges one element whose ancestors are content. `otherTabs` gathers the labels of the tabs left out.
function contentOf(page) {
  const title = titleOf(page);
  const switchOf = switchesOf(page);
  const otherTabs = new Set();

  // A single-page site may float as a whole, and a policy may be shown in a dialog.
  function holdsPage(layer) {
    if (layer.querySelector("main, [role=main]")) return true;
    if (title && !layer.contains(title)) return false;
    const share = wordsIn(layer) / wordsIn(page.body);
    const isNamedPolicy = title && /policy|notice|statement/i.test(title.textContent);
    return asksConsent(layer) ? isNamedPolicy && share > 0.5 : share > 0.5 || title?.localName === "h1";
  }

  function isOtherView(panel, tab) {
    const withTitle = title && holdersOf(title).find((each) => each.parentElement === panel.parentElement);
    return (isInSiteMenu(tab) && !tab.matches("[role=tab]")) || Boolean(withTitle && switchOf(withTitle));
  }

  function isLeftOut(element) {
    if (element.matches("html, body, head, head *")) return false;
    if (getComputedStyle(element).textDecorationLine.includes("line-through")) return true;
    if (isFloating(element)) return isHidden(element) || !holdsPage(element);
    if (!(isHidden(element) || isCollapsed(element))) return false;
    const tab = switchOf(element);
    const opener = openerOf(element);
    if ((opener && !isTab(opener)) || (tab?.hasAttribute("aria-expanded") && !isTab(tab))) return false;
    if (!tab) return isHidden(element) || Boolean(element.querySelector("h1") && !element.contains(title));
    if (element.contains(title)) return false;
    if (isOtherEdition(tab) && !isInSiteMenu(tab)) otherTabs.add(textOf(tab));
    return isOtherEdition(tab) || isOtherView(element, tab);
  }

  return { title, switchOf, isLeftOut, otherTabs };
}
