// Sections whose text a script builds only when they are opened. They are opened in turn, and what each held is kept,
// since opening one often empties another.

const MOST_SECTIONS = 100;
const MOST_FAILURES = 4;

// For each document, the markup that each section has held, by its name.
const builtSections = new WeakMap();

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function until(isDone, milliseconds) {
  for (const end = Date.now() + milliseconds; !isDone() && Date.now() < end;) await pause(30);
  return isDone();
}

// Says whether there were any to open.
async function openSections(page = document) {
  if (!builtSections.has(page)) builtSections.set(page, new Map());
  const built = builtSections.get(page);
  const [unbuilt, pressed] = [new Set(), new Set()];
  const { moves } = watched;
  let failures = 0;
  while (failures < MOST_FAILURES && pressed.size < MOST_SECTIONS && moves === watched.moves) {
    // An opened section may have sections of its own.
    for (const { name } of unbuiltSections(page)) unbuilt.add(name);
    const sections = sectionsOf(page);
    const next = sections.find(({ name }) => unbuilt.has(name) && !pressed.has(name));
    if (!next) break;
    keepText(page, sections, built);
    pressed.add(next.name);
    failures = (await openSection(next)) ? 0 : failures + 1;
  }
  if (pressed.size) keepText(page, sectionsOf(page), built);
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
  const isNew = (line) => !known.has(line) && isSectionText(line);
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
