// What the popup shows. Words from a policy or from ToS;DR only ever become text nodes.

const WHEREABOUTS = {
  hidden: "The page hides some of this: open the section that it has scrolled to.",
  gone: "This passage is no longer on the page.",
};

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const muted = (...children) => element("p", { className: "muted" }, ...children);
const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function graded(letter, scale, heading, note) {
  const tile = element("p", { className: `grade ${scale}-${letter}`, ariaHidden: "true" }, letter ?? "?");
  return element("div", { className: "verdict" }, tile, element("div", {}, element("h1", {}, heading), muted(note)));
}

export function verdictView({ grade, verdict, reading_time, isLinked, elsewhere, source }) {
  const views = [graded(grade, "own", `Grade ${grade}: ${verdict}`, reading_time)];
  if (isLinked) {
    const { host, pathname } = new URL(source);
    const doubt = elsewhere && element("b", {}, " It is on another site, and may not be this site's own.");
    views.push(
      element("p", { id: "linked" }, "Read from this page's link to ", link(source, host + pathname), ".", doubt),
    );
  }
  return views;
}

export function readingView({ questions, groups, silence, legend, caveat, isInPage }, choose) {
  const row = (finding) => {
    const note = element("span", { className: `note ${finding.tone ?? ""}` }, finding.note);
    const words = [element("span", { className: "label" }, finding.label), " ", note];
    const pressable = finding.evidence.length > 0;
    return element(
      "li",
      {},
      element(pressable ? "button" : "div", pressable ? { onclick: () => choose(finding) } : {}, ...words),
    );
  };
  const group = ({ practice, heading, findings }) => {
    const list = findings.length
      ? element("ul", { className: "findings" }, ...findings.map(row))
      : muted("Nothing found.");
    return element("section", { id: practice }, element("h2", {}, heading), list);
  };
  const marks = Object.entries(legend).flatMap(([label, name]) => [
    " ",
    element("span", { className: `smallprint-${label}` }, name),
  ]);
  return [
    element("ul", { id: "questions", className: "findings" }, ...questions.map(row)),
    silence && muted(silence),
    isInPage && element("p", { id: "legend" }, "Marked in the page:", ...marks),
    ...groups.map(group),
    muted(caveat),
  ].filter(Boolean);
}

export function evidenceView({ segments, source, isInPage, isLinked }, { label, evidence }, number, whereabouts) {
  const { segment, start, end } = evidence[number];
  const quote = Array.from(segments[segment].text).slice(start, end).join("");
  const count = evidence.length > 1 && ` ${number + 1} of ${evidence.length}; press again for the next`;
  const longest = quote.split(/\n| \| /).sort((one, other) => other.length - one.length)[0];
  const fragment = encodeURIComponent(longest.split(" ").slice(0, 12).join(" ")).replaceAll("-", "%2D");
  return [
    muted(element("b", {}, label), count),
    element("blockquote", { tabIndex: 0 }, quote),
    isInPage && WHEREABOUTS[whereabouts] && muted(WHEREABOUTS[whereabouts]),
    isLinked && muted(link(`${source}#:~:text=${fragment}`, "Open the policy at this passage")),
  ].filter(Boolean);
}

export function problemView({ error, detail, link: linked }, startCommand, retry) {
  const again = element("button", { className: "plain", onclick: retry }, "Try again");
  const heading = (text) => element("h1", {}, text);
  const command = (text) => element("pre", {}, element("code", {}, text));
  if (error === "offline") {
    return [
      heading("The service is not running"),
      element("p", {}, "Start it in a terminal:"),
      command(startCommand),
      again,
    ];
  }
  if (error === "unpaired") {
    return [
      heading("Pair with your service"),
      element("p", {}, "Paste what this prints:"),
      command("smallprint extension --token"),
    ];
  }
  const where = linked && element("p", {}, "This page links to ", link(linked, linked), " as its policy.");
  return [heading("No grade"), where, element("p", {}, sentence(String(detail))), again].filter(Boolean);
}

export function crowdView({ rating, message }) {
  if (!rating) return [muted(message)];
  const point = ({ classification, title }) =>
    element("li", {}, element("b", { className: classification }, `${classification}: `), title);
  return [
    graded(
      rating.grade,
      "crowd",
      `ToS;DR: grade ${rating.grade ?? "not given"}`,
      rating.name + (rating.comprehensive ? "" : ", not fully reviewed"),
    ),
    muted(link(rating.url, rating.credit)),
    element("ul", {}, ...rating.points.map(point)),
  ];
}
