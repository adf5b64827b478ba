// Injected into the page, where it only reads. It may be injected twice, so it declares only functions.

// The children as shown: through open shadow roots and their slots.
function shownChildren(element) {
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
}

// Calls `visit` with each text node and element, and `leave` after each element's children.
// It passes over code, and over everything that a user can type into or choose from.
function walkPage(visit, leave = () => {}) {
  const skipped = /^(script|style|noscript|template|svg|iframe|object|canvas|textarea|select|datalist|output)$/;
  const walk = (node) => {
    if (node instanceof Text) visit(node);
    if (!(node instanceof Element) || skipped.test(node.localName) || node.isContentEditable === true) return;
    visit(node);
    for (const child of shownChildren(node)) walk(child);
    leave(node);
  };
  walk(document.documentElement);
}

// The page as it is now, with only the attributes that tell a policy from the menus around it.
function snapshot() {
  const url = location.href.split("#")[0];
  if (!/html|^text\//.test(document.contentType)) return { url };
  const kept = ["id", "class", "role", "href", "rel", "title", "aria-label", "aria-expanded"];
  const empty = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const opening = (element) => {
    // The value of a button is its label, by which a consent banner is known.
    const names = element.matches("input[type=button i], input[type=submit i]") ? [...kept, "value"] : kept;
    const present = names.filter((name) => element.hasAttribute(name));
    return `<${element.localName}${present.map((name) => ` ${name}="${escaped(element.getAttribute(name))}"`).join("")}>`;
  };
  const parts = ["<!doctype html>"];
  walkPage(
    (node) => parts.push(node instanceof Text ? escaped(node.data) : opening(node)),
    (element) => empty.test(element.localName) || parts.push(`</${element.localName}>`),
  );
  return { url, html: parts.join("").toWellFormed() };
}

// A document of the page's own origin, in base64; null for any other, and for one that cannot be had.
async function fetchOwn(url) {
  const mostBytes = 20 * 2 ** 20;
  try {
    const response = await fetch(url, { mode: "same-origin", signal: AbortSignal.timeout(20_000) });
    if (!response.ok) return null;
    let size = 0;
    const limited = new TransformStream({
      transform: (chunk, out) => ((size += chunk.length) > mostBytes ? out.error() : out.enqueue(chunk)),
    });
    const content = await new Response(response.body.pipeThrough(limited)).blob();
    const reader = new FileReader();
    reader.readAsDataURL(content);
    await new Promise((resolve) => (reader.onloadend = resolve));
    return { url: response.url, type: response.headers.get("content-type") ?? "", base64: reader.result.split(",")[1] };
  } catch {
    return null;
  }
}
