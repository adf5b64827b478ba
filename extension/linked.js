// A linked document of the page's own origin. A web page is laid out in an unseen frame, so that it is read just as it
// would be in a tab.

const MOST_BYTES = 20 * 2 ** 20;
const LOAD_MS = 20_000;
const STYLES_ONLY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src * 'unsafe-inline'">`;

// A page's snapshot without its scripts, or a file in base64. Null for another origin's, and for what cannot be had.
async function fetchOwn(link) {
  const response = await fetch(link, { mode: "same-origin", signal: AbortSignal.timeout(LOAD_MS) }).catch(() => null);
  const content = response?.ok && (await limited(response.body).catch(() => null));
  if (!content) return null;
  const url = response.url + new URL(link).hash;
  const type = response.headers.get("content-type") ?? "";
  if (!type.includes("html")) return { url, type, base64: (await readBlob(content, "readAsDataURL")).split(",")[1] };

  const declared = /charset=["']?([\w-]+)/i.exec(type + (await content.slice(0, 2048).text()));
  const source = await readBlob(content, "readAsText", declared?.[1]);
  const base = /<base\s/i.test(source) ? "" : `<base href="${escaped(response.url)}">`;
  return inFrame({ srcdoc: STYLES_ONLY + base + source, sandbox: "allow-same-origin" }, (page) => ({
    ...snapshot(page, url),
    hasScripts: /<(script|iframe)\b|\sonclick=/i.test(source),
    hasUnbuiltSections: unbuiltSections(page).length > 0,
  }));
}

// The snapshot of a page once its scripts have built it. Null where the site forbids framing.
function runOwn(url) {
  return inFrame({ src: url, sandbox: "allow-same-origin allow-scripts" }, async (page) => {
    // A short page may still be waiting for its text.
    await untilQuiet(page.body, () => (titleOf(page) && wordsIn(page.body) > 400 ? 500 : 2000), 10_000);
    if (titleOf(page)) await openSections(page);
    return snapshot(page);
  });
}

async function inFrame(properties, read) {
  const frame = Object.assign(document.createElement("iframe"), { ...properties, inert: true });
  frame.style.cssText = "position: fixed; inset: 0; width: 1200px; height: 800px; opacity: 0; pointer-events: none";
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  document.documentElement.append(frame);
  try {
    await Promise.race([loaded, pause(LOAD_MS)]);
    return frame.contentDocument?.body ? await read(frame.contentDocument) : null;
  } finally {
    frame.remove();
  }
}

async function limited(body) {
  let size = 0;
  const transform = (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk));
  return new Response(body.pipeThrough(new TransformStream({ transform }))).blob();
}

function readBlob(blob, method, encoding) {
  const reader = new FileReader();
  reader[method](blob, encoding);
  return new Promise((resolve) => (reader.onloadend = () => resolve(reader.result)));
}
