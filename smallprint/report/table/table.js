"use strict";
const filters = document.querySelector("#filters");
const headings = [...document.querySelectorAll("thead th")];
const body = document.querySelector("tbody");
// In the page's first order, which breaks every tie.
const rows = [...body.rows];

// Every policy with a missing disclosure names it, so those lists are not searched.
const searchedTexts = rows.map((row) =>
  [...row.cells].filter((cell) => !cell.querySelector(".missing")).map((cell) => cell.textContent).join(" ").toLowerCase(),
);

function applyFilters() {
  const chosen = new FormData(filters);
  const [grades, answer, missing] = [chosen.getAll("grade"), chosen.get("answer"), chosen.get("missing")];
  const words = chosen.get("search").toLowerCase().split(/\s+/);
  rows.forEach((row, index) => {
    row.hidden = !(
      (!grades.length || grades.includes(row.dataset.grade)) &&
      (!answer || [...row.cells].some((cell) => cell.dataset.answer === answer)) &&
      (!missing || row.dataset.missing.split(" ").includes(missing)) &&
      words.every((word) => searchedTexts[index].includes(word))
    );
  });
  const shown = rows.filter((row) => !row.hidden).length;
  filters.elements.count.value = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")} shown`;
}

// A first click puts names in alphabetical order, and in any other column the worst first.
function sortBy(column) {
  const current = headings[column].ariaSort;
  const ascending = current ? current === "descending" : column === 0;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const alphabet = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (column ? a.dataset.order - b.dataset.order : alphabet.compare(a.textContent, b.textContent));
  // A document with no grade has nothing but its name to sort by, and comes last.
  const isSortable = (row) => column === 0 || row.dataset.grade !== "";
  const sorted = rows.filter(isSortable).sort((a, b) => (ascending ? 1 : -1) * compare(a.cells[column], b.cells[column]));
  body.replaceChildren(...sorted, ...rows.filter((row) => !isSortable(row)));
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.hidden = false;
// Coming back from a report, the browser restores the filters only after this script has run.
addEventListener("pageshow", applyFilters);
