// A key presses the control that names it in data-key.

// The key that ended the last page, again this soon, is a bounce: nobody has read this question yet.
const BOUNCE_MS = 400;
const ENDED_BY = "goldfinch:review:ended-by";

const ended = { by: sessionStorage.getItem(ENDED_BY), at: performance.now() };
sessionStorage.removeItem(ENDED_BY);

function isBounce(control, at) {
  if (control.dataset.key !== ended.by || at - ended.at >= BOUNCE_MS) return false;
  ended.at = Math.max(ended.at, at);
  return true;
}

let leaving = false;
window.addEventListener("pageshow", () => (leaving = false));
// A second key while the page is still here would decide the same question again.
document.addEventListener("submit", (event) => {
  if (leaving) return event.preventDefault();
  leaving = true;
  setTimeout(() => (leaving = false), 5000);
  sessionStorage.setItem(ENDED_BY, event.submitter?.dataset.key ?? "");
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-key]");
  if (control && isBounce(control, event.timeStamp)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  // By its place, since some keyboards need Shift for a digit.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("textarea")) control.focus();
  else if (!isBounce(control, event.timeStamp)) control.click();
});
