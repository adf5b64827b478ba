"use strict";
// A browser would open a dropped file in place of the report. A saved page has no model, so it says what has.
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const dialog = document.querySelector("#dropped-file");
  dialog.querySelector("b").textContent = [...event.dataTransfer.files].map((file) => file.name).join(", ");
  dialog.showModal();
});
