// The page's content as markup for the service, and whether the page has since moved on.

// Code, and everything that a user can type into or choose from.
const UNREAD = /^(script|style|noscript|template|object|canvas|textarea|select|datalist|output)$/;
const EMPTY = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
// What tells a policy from the menus around it, and the cells of its tables from each other.
const KEPT = "id class role href rel title alt aria-label aria-expanded aria-haspopup colspan rowspan scope".split(" ");
// A lower frame holds a button or a tracker, and no policy.
const LOWEST_FRAME = 100;

const framedBody = (element) => element.clientHeight >= LOWEST_FRAME && element.contentDocument?.body;

// The children as shown: through open shadow roots, their slots, and frames of the page's own origin.
function shownChildren(element) {
  // Of a drawing, only what names it.
  if (element.localName === "svg") return element.querySelectorAll("use");
  if (element.localName === "iframe") return framedBody(element)?.childNodes ?? [];
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
}

// Calls `visit` with each text node and element of the content in `root`, and `leave` after each element's children.
function walkPage(root, visit, leave = () => {}, content = contentOf(root.ownerDocument ?? root)) {
  const walk = (node) => {
    if (node.nodeType === Node.TEXT_NODE) visit(node);
    if (node.nodeType !== Node.ELEMENT_NODE || UNREAD.test(node.localName) || node.isContentEditable === true) return;
    if (content.isLeftOut(node)) return;
    visit(node);
    for (const child of shownChildren(node)) walk(child);
    leave(node);
  };
  walk(root.documentElement ?? root);
}

function contentTextOf(root, content) {
  const parts = [];
  walkPage(root, (node) => parts.push(node.data ?? ""), undefined, content);
  return parts.join("");
}

const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const tagOf = (element) => (element.localName === "iframe" && framedBody(element) ? "div" : element.localName);

function attributesOf(element) {
  const names = [...KEPT];
  // The value of a button is its label, by which a consent banner is known.
  if (element.matches("input[type=button i], input[type=submit i]")) names.push("value");
  const attributes = Object.fromEntries(names.map((name) => [name, element.getAttribute(name)]));
  // What is hidden has been judged here, and what is left of it is a collapsed section.
  attributes.class &&= attributes.class.replace(/(?<!\S)(hidden|d-none)(?!\S)/g, "");
  // The service says when a frame or a picture may hold part of the policy, and reads the picture of a tick.
  if (element.matches("iframe, img")) {
    const src = /^https?:/.test(element.src) ? element.src : null;
    Object.assign(attributes, { src, width: `${element.clientWidth}`, height: `${element.clientHeight}` });
  }
  // It tells an unopened section by its title, which may be pressable by its looks alone, and is no region's tab.
  if (element.matches("button, div, p, li, dt") && isPressable(element) && isTitleLength(element)) {
    attributes.role ??= isTab(element) && isOtherEdition(element) ? "tab" : "button";
  }
  return Object.entries(attributes).filter(([, value]) => value !== null);
}

function openingTag(element) {
  const attributes = attributesOf(element).map(([name, value]) => ` ${name}="${escaped(value)}"`);
  return `<${tagOf(element)}${attributes.join("")}>`;
}

function markupOf(root, emptied, content) {
  const parts = [];
  walkPage(
    root,
    (node) => parts.push(node.nodeType === Node.TEXT_NODE ? escaped(node.data) : openingTag(node)),
    (element) => parts.push(EMPTY.test(element.localName) ? "" : `</${tagOf(element)}>`, emptied.get(element) ?? ""),
    content,
  );
  return parts.join("");
}

// The links in banners and closed menus, with no text to be read. The words before a link say whose policy it is.
function linksLeftOut(page, content) {
  const links = [...page.querySelectorAll("a[href]")].filter((link) =>
    /privacy|data|datenschutz/i.test(link.textContent + link.getAttribute("href")),
  );
  return links
    .filter((link) => [link, ...holdersOf(link)].some(content.isLeftOut))
    .map((link) => {
      const before = (link.previousSibling?.data ?? "").trim().split(/\s+/).slice(-2).join(" ");
      return `<a href="${escaped(link.getAttribute("href"))}" title="${escaped(`${before} ${textOf(link)}`)}"></a>`;
    });
}

// Without `html` for a file, such as a PDF.
function snapshot(page = document, url = page.URL) {
  if (!/html|^text\//.test(page.contentType)) return { url };
  const content = contentOf(page);
  const markup = markupOf(page, emptiedSections(page), content);
  const otherTabs = [...content.otherTabs];
  if (page === document) watched.title = content.title;
  const html = `<!doctype html>${markup}${linksLeftOut(page, content).join("")}`;
  return { url, html: html.toWellFormed(), otherTabs };
}

// A single-page site moves on without loading a document. `moves` counts how often, so that a late result can be dropped.
const watched = { moves: 0, title: null };

function placeOf(url, navigationType) {
  const { pathname, search, hash } = new URL(url);
  return [pathname, navigationType === "replace" ? "" : search, /^#[/!]/.test(hash) ? hash : ""].join();
}

navigation.addEventListener("currententrychange", async ({ from, navigationType }) => {
  if (placeOf(from.url, navigationType) === placeOf(location.href, navigationType)) {
    // `#name` mostly jumps within the policy, but on some sites it shows another view.
    const { title } = watched;
    if (!title || !(await until(() => !title.checkVisibility(), 1000))) return;
  }
  watched.moves++;
  builtSections.delete(document);
  mark([]);
  chrome.runtime.sendMessage({ hasMoved: true });
});
