// Paints the service's phrases in the page with the CSS Custom Highlight API, which changes no node.
//
// The service tidies white space, bullets, ligatures and invisible characters, and joins table cells with " | ".
// So its text and the page's are compared by their letters and digits alone.

function lettersOf(character) {
  return /[\p{L}\p{N}]/u.test(character) ? character.normalize("NFKC") : "";
}

// The page's letters, and for each of their UTF-16 units the node and the offset that it came from.
function indexPage() {
  const parts = [];
  const nodes = [];
  const offsets = [];
  walkPage(document, (node) => {
    if (node.nodeType !== Node.TEXT_NODE || node.parentElement?.localName === "title") return;
    let offset = 0;
    for (const character of node.data) {
      const letters = lettersOf(character);
      parts.push(letters);
      for (let unit = 0; unit < letters.length; unit++) {
        nodes.push(node);
        offsets.push(offset);
      }
      offset += character.length;
    }
  });
  return { letters: parts.join(""), nodes, offsets };
}

// A segment's lines. `first` is where each begins in the segment, in code points, as the service counts.
function linesOf(text) {
  let next = 0;
  return text.split("\n").flatMap((line) => {
    const characters = Array.from(line, lettersOf);
    const first = next;
    next += characters.length + 1;
    const letters = characters.join("");
    return letters ? [{ first, characters, letters, at: -1 }] : [];
  });
}

// Gives each line its place `at` in the page's letters. A short line, such as "Email address", may stand in a menu
// too, so a segment is found by its longest line, and the others from there.
function locate(segments, page) {
  let cursor = 0;
  let previous = [];
  return segments.map(({ text }) => {
    const lines = linesOf(text);
    // Each part of a long list repeats its introduction, which the page has only once.
    const repeated = (line) => previous.find((earlier) => earlier.letters === line.letters);
    const fresh = lines.filter((line) => !repeated(line) || line === lines.at(-1));
    const anchor = fresh.sort((one, other) => other.letters.length - one.letters.length)[0];
    if (!anchor) return lines;
    anchor.at = page.indexOf(anchor.letters, cursor);
    if (anchor.at < 0) anchor.at = page.lastIndexOf(anchor.letters, cursor);
    if (anchor.at < 0) return lines;

    let before = anchor.at;
    for (const line of lines.slice(0, lines.indexOf(anchor)).reverse()) {
      const at = before < line.letters.length ? -1 : page.lastIndexOf(line.letters, before - line.letters.length);
      line.at = at < cursor && repeated(line) ? repeated(line).at : at;
      if (line.at >= 0) before = line.at;
    }
    cursor = anchor.at + anchor.letters.length;
    for (const line of lines.slice(lines.indexOf(anchor) + 1)) {
      line.at = page.indexOf(line.letters, cursor);
      if (line.at >= 0) cursor = line.at + line.letters.length;
    }
    previous = lines;
    return lines;
  });
}

// The ranges of the page that hold a part of a segment.
function rangesOf({ nodes, offsets }, lines, { start, end }) {
  const ranges = [];
  for (const { first, characters, at } of lines.filter((line) => line.at >= 0)) {
    const placeOf = (offset) => at + characters.slice(0, Math.max(0, offset - first)).join("").length;
    let range;
    for (let unit = placeOf(start), last = placeOf(end); unit < last; unit++) {
      const node = nodes[unit];
      const offset = offsets[unit];
      // No range can leave a shadow root.
      if (range?.startContainer.getRootNode() !== node.getRootNode()) {
        ranges.push((range = new Range()));
        range.setStart(node, offset);
      }
      range.setEnd(node, offset + (node.data.codePointAt(offset) > 0xffff ? 2 : 1));
    }
  }
  return ranges;
}

let markedSegments = [];

function mark(segments) {
  markedSegments = segments;
  for (const name of [...CSS.highlights.keys()]) if (name.startsWith("smallprint-")) CSS.highlights.delete(name);
  if (!segments.length) return;
  const page = indexPage();
  const located = locate(segments, page.letters);
  for (const [number, { phrases }] of segments.entries()) {
    for (const phrase of phrases) {
      const name = `smallprint-${phrase.label}`;
      // Where phrases overlap, sharing is painted on top, and a denial never hides a practice.
      const priority = ["collect", "share"].indexOf(phrase.label) + 1;
      if (!CSS.highlights.has(name)) CSS.highlights.set(name, Object.assign(new Highlight(), { priority }));
      for (const range of rangesOf(page, located[number], phrase)) CSS.highlights.get(name).add(range);
    }
  }
}

// Scrolls to a passage, and says whether it is now "shown", "hidden" by the page, or "gone" from it.
async function reveal(passage) {
  if (!placesOf(passage).length) {
    const quote = Array.from(markedSegments[passage.segment].text).slice(passage.start, passage.end).join("");
    const parts = linesOf(quote.replaceAll("|", "\n")).map((line) => line.letters);
    await reopenSections(parts.sort((one, other) => other.length - one.length)[0]);
  }
  for (const holder of new Set(placesOf(passage).flatMap((range) => holdersOf(range.startContainer).reverse()))) {
    await unfold(holder);
  }
  // Opening a section may have drawn its text anew.
  mark(markedSegments);
  const places = placesOf(passage);
  CSS.highlights.set("smallprint-evidence", Object.assign(new Highlight(...places), { priority: -1 }));
  if (!places.length) return "gone";
  scrollToRange(places.find(isShown) ?? places[0]);
  return places.every(isShown) ? "shown" : "hidden";
}

// A passage's ranges, without a repeated introduction, which may be far above.
function placesOf(passage) {
  const page = indexPage();
  const located = locate(markedSegments, page.letters);
  const passed = located[passage.segment - 1]?.at(-1)?.at ?? -1;
  const own = located[passage.segment].filter((line) => line.at > passed);
  const ranges = rangesOf(page, own, passage);
  return ranges.length ? ranges : rangesOf(page, located[passage.segment], passage);
}

// As the browser's own search does, or else by the page's own control, which keeps the page's state right.
async function unfold(element) {
  if (element.localName === "details") element.open = true;
  if (element.hidden === "until-found") {
    element.dispatchEvent(new Event("beforematch", { bubbles: true }));
    element.hidden = false;
  }
  const control = isFoldedAway(element) && (openerOf(element) ?? switchesOf(element.ownerDocument)(element));
  if (!control) return;
  press(control);
  await until(() => !isFoldedAway(element), 1500);
}

function isShown(range) {
  const holders = holdersOf(range.startContainer);
  const { bottom } = range.getBoundingClientRect();
  const cutsOff = (holder) => isCollapsed(holder) && bottom > holder.getBoundingClientRect().bottom;
  return range.getClientRects().length > 0 && !holders.some((holder) => isHidden(holder) || cutsOff(holder));
}

function scrollToRange(range) {
  const holders = holdersOf(range.startContainer);
  if (!isShown(range)) {
    const closed = holders.findLast(isFoldedAway) ?? holders[0];
    const near = [closed.previousElementSibling, ...holdersOf(closed)].find((each) => each?.checkVisibility());
    near?.scrollIntoView({ block: "center", behavior: "instant" });
    return;
  }
  holders.find((element) => element.checkVisibility())?.scrollIntoView({ block: "center", behavior: "instant" });
  // One element may be taller than the window, and hold the whole policy.
  for (const element of holders) {
    const { top } = range.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.8) element.scrollBy({ top: top - innerHeight / 3, behavior: "instant" });
  }
  // Tab and a screen reader then carry on from here.
  getSelection().collapse(range.startContainer, range.startOffset);
}
