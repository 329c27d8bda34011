// What any page can ask for with a data attribute, since the content security policy allows no inline script.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
  const name = event.target.dataset.checkAll;
  for (const box of name ? event.target.form.elements : []) if (box.name === name) box.checked = event.target.checked;
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Plain HTTP has no clipboard API; the text is then left selected.
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});

function showProblem(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  toast.hidden = !text;
}

document.addEventListener("htmx:responseError", (event) => showProblem(event.detail.xhr.responseText));
document.addEventListener("htmx:sendError", () => showProblem("The server is not answering."));
document.addEventListener("htmx:afterSwap", () => showProblem(""));

document.querySelector(".menu [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
