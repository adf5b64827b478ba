// The forms work without this. It adds dropping a file anywhere, and says that a reading is under way.
const chooser = document.querySelector("#file");
const progress = document.querySelector("[role=status]");

function checkSize() {
  const isTooLarge = chooser.files[0]?.size > Number(chooser.dataset.bytes);
  chooser.setCustomValidity(isTooLarge ? `This file is larger than the limit of ${chooser.dataset.size}.` : "");
}

chooser.addEventListener("change", checkSize);
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) {
    progress.textContent = "Drop one file at a time.";
    return;
  }
  chooser.files = files;
  checkSize();
  chooser.form.requestSubmit();
});
addEventListener("submit", () => (progress.textContent = "Reading…"));
addEventListener("pageshow", () => (progress.textContent = ""));
