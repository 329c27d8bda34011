// Choosing or dropping files goes straight on to their preview.
const form = document.getElementById("upload");
const picker = form.elements.file;
const sending = form.querySelector(".sending");

picker.addEventListener("change", () => picker.files.length && form.requestSubmit());
form.addEventListener("submit", () => (sending.hidden = false));
addEventListener("pageshow", () => (sending.hidden = true));

// The whole page takes the drop, so that a near miss does not open the file in the browser.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  picker.files = event.dataTransfer.files;
  picker.dispatchEvent(new Event("change"));
});
