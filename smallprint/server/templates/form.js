// The form works without this. It adds dropping a file anywhere, and shows that a reading is under way.
const form = document.querySelector("#policy-form");
const chooser = document.querySelector("#file");
const statusBox = document.querySelector("[role=status]");
const limit = document.currentScript.dataset;

// A file that is too large is taken out again, since it would be sent along with an address or a text too.
function acceptChosenFile() {
  const [file] = chooser.files;
  const isTooLarge = file?.size > Number(limit.bytes);
  statusBox.textContent = isTooLarge ? `${file.name} is larger than the limit of ${limit.size}.` : "";
  if (isTooLarge) chooser.value = "";
  return !isTooLarge;
}

chooser.addEventListener("change", acceptChosenFile);
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) {
    statusBox.textContent = "Drop one file at a time.";
    return;
  }
  chooser.files = files;
  if (acceptChosenFile()) form.requestSubmit(form.querySelector("button[value=file]"));
});
form.addEventListener("submit", ({ submitter }) => {
  const isFetching = submitter.name === "link" || submitter.value === "url";
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Reading" });
  statusBox.replaceChildren(isFetching ? "Fetching and reading the policy…" : "Reading the policy…", bar);
});
addEventListener("pageshow", () => statusBox.replaceChildren());
