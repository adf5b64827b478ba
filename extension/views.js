// What the popup shows of a reading. Words from a policy or from ToS;DR only ever become text nodes.

const WHEREABOUTS = {
  hidden: "The page hides some of this: open the section that it has scrolled to.",
  gone: "This passage is no longer on the page.",
};

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
const muted = (...children) => element("p", { className: "muted" }, ...children);
const notice = (...children) => element("p", { className: "notice" }, ...children);
const span = (className, ...children) => element("span", { className }, ...children);
const list = (items) => element("ul", {}, ...items.map((item) => element("li", {}, ...[item].flat())));
const section = (id, heading, ...children) => element("section", { id }, element("h2", {}, heading), ...children);

function graded(letter, heading, note) {
  const tile = element("p", { className: `tile grade-${letter}`, ariaHidden: "true" }, letter ?? "?");
  return element("div", { className: "verdict" }, tile, element("div", {}, element("h1", {}, heading), muted(note)));
}

function addressLink(url) {
  const { host, pathname, hash } = new URL(url);
  return link(url, host + pathname + hash);
}

export function verdictView({ view, source, link: isLinked, elsewhere, otherTabs, unreadLink }) {
  const doubt = elsewhere && element("b", {}, " It is on another site, and may not be this site's own.");
  return [
    graded(view.grade, `Grade ${view.grade}: ${view.verdict}`, view.reading_time),
    isLinked && element("p", { id: "linked" }, "Read from this page's link to ", addressLink(source), ".", doubt),
    otherTabs.length > 0 && notice(`Not read: the page's other tabs (${otherTabs.join(", ")}).`),
    unreadLink && notice("This may be only a summary. Its link to ", addressLink(unreadLink), " could not be read."),
    ...view.notes.map((note) => notice(note)),
  ].filter(Boolean);
}

// A sentence, after the words that lead into it, with the words that name its data in bold.
function sentence({ lead, pieces }) {
  return [lead && span("lead", lead, " "), ...pieces.map(({ style, text }) => span(style, text))].filter(Boolean);
}

// `choose` is called with a finding that was pressed: {label, evidence}.
export function readingView({ view, questions, legend, isInPage }, choose) {
  const pressable = (className, label, evidence, ...children) => {
    const finding = { label, evidence };
    if (!evidence.length) return element("div", { className }, ...children);
    return element("button", { className, onclick: () => choose(finding) }, ...children);
  };
  const reason = ({ grade, text, evidence }) =>
    pressable("row reason", text, [evidence], span(`letter grade-${grade}`, grade), " ", span("label", text));
  const headline = (question, answer, tone) => [span("label", question), " ", span(`answer ${tone}`, answer)];
  const plainAnswer = ({ question, answer, tone, detail, evidence }) =>
    pressable(
      "row",
      question,
      evidence ? [evidence] : [],
      ...headline(question, answer, tone),
      detail && span("detail", " ", detail),
      evidence && span("quote", " ", ...sentence(evidence)),
    );
  const priveeAnswer = ({ label, note, tone, evidence }) =>
    pressable("row", label, evidence, ...headline(label, note, tone));
  const marks = Object.entries(legend).flatMap(([label, name]) => [" ", span(`smallprint-${label}`, name)]);
  return [
    section("reasons", "Why", list(view.reasons.map(reason))),
    section("answers", "In plain words", list(view.questions.map(plainAnswer))),
    view.rows.length > 0 && section("sharing", "Who gets what", list(view.rows.map((row) => dataRow(row, pressable)))),
    section("questions", "Privee's six questions", list(questions.map(priveeAnswer))),
    isInPage && element("p", { id: "legend" }, "Marked in the page:", ...marks),
    muted(view.caveat),
  ].filter(Boolean);
}

// One type of data: a button for each kind of recipient, and one for each kind of denial.
function dataRow({ label, is_sensitive, cells, denials }, pressable) {
  const recipient = (cell) => {
    const tone = cell.is_sold ? "bad" : ["advertisers", "data_brokers"].includes(cell.column) ? "mixed" : "";
    const words = cell.label + (cell.is_sold ? " (sold)" : cell.is_by_choice ? " (if you choose)" : "");
    return pressable(`chip ${tone}`, `${label}: ${words}`, cell.evidence, words);
  };
  const denial = (text) => {
    const same = denials.filter((each) => each.text === text);
    const conflict = same.find((each) => each.conflict)?.conflict;
    const words = conflict ? `${text}, but elsewhere says that it does` : text;
    const evidence = [...same.map((each) => each.evidence), conflict].filter(Boolean);
    return pressable(`chip denial ${conflict ? "mixed" : "good"}`, `${label}: ${words}`, evidence, words);
  };
  const chips = [...cells.map(recipient), ...[...new Set(denials.map((each) => each.text))].map(denial)];
  return [
    element("h3", {}, label, " ", is_sensitive && span("sensitive", "sensitive")),
    element("div", { role: "group", ariaLabel: label }, ...chips),
  ];
}

export function evidenceView({ segments, source, isInPage, link: isLinked }, { label, evidence }, number, whereabouts) {
  const { segment, start, end, lead, note } = evidence[number];
  const quote = Array.from(segments[segment].text).slice(start, end).join("");
  // An excerpt is better where it is whole, since it names a table's columns.
  const pieces =
    evidence[number].text?.length >= quote.length ? evidence[number].pieces : [{ style: "plain", text: quote }];
  const count = evidence.length > 1 && ` ${number + 1} of ${evidence.length}; press again for the next`;
  const longest = quote.split(/\n| \| /).sort((one, other) => other.length - one.length)[0];
  const fragment = encodeURIComponent(longest.split(" ").slice(0, 12).join(" ")).replaceAll("-", "%2D");
  const passage = `${source}${source.includes("#") ? "" : "#"}:~:text=${fragment}`;
  return [
    muted(element("b", {}, label), count),
    element("blockquote", { tabIndex: 0 }, ...sentence({ lead, pieces })),
    note && muted(note),
    isInPage && WHEREABOUTS[whereabouts] && muted(WHEREABOUTS[whereabouts]),
    isLinked && muted(link(passage, "Open the policy at this passage")),
  ].filter(Boolean);
}

export function tosdrResultView({ rating, message }) {
  if (!rating) return [muted(message)];
  const point = ({ classification, title }) => [
    element("b", { className: classification }, `${classification}: `),
    title,
  ];
  const name = rating.name + (rating.comprehensive ? "" : ", not fully reviewed");
  return [
    graded(rating.grade, `ToS;DR: grade ${rating.grade ?? "not given"}`, name),
    muted(link(rating.url, rating.credit)),
    list(rating.points.map(point)),
  ];
}
