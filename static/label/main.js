// Turns keys, clicks, taps and drags into the screen's actions.

import { Screen } from "./screen.js";
import { byId, piecesOn } from "./view.js";

// The same key again this soon after it ended a card is a bounce: nobody has read the next tweet yet.
const BOUNCE_MS = 220;

const screen = new Screen(JSON.parse(byId("setup").textContent));
let ended = { by: null, at: 0 };

function press(button, at) {
  if (button === ended.by && at - ended.at < BOUNCE_MS) {
    ended.at = at;
    return;
  }
  const before = screen.deck.card;
  screen[button.dataset.action](button.dataset.label ?? button.dataset.value);
  ended = { by: screen.deck.card !== before && button.dataset.action !== "back" ? button : null, at };
  screen.draw();
}

function pickWithKey(event) {
  const forward = getComputedStyle(byId("tweet")).direction === "rtl" ? -1 : 1;
  const by = { ArrowRight: forward, ArrowLeft: -forward }[event.key];
  if (by) screen.picker.move(by, event.shiftKey);
  else if (event.key === "Enter") screen.addTarget();
  else if (event.key.length === 1) screen.picker.jumpTo(event.key.toLowerCase());
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  const isElsewhere = document.querySelector("dialog[open]") || event.target.matches("select");
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat && !event.key.startsWith("Arrow") && event.key !== "Tab") return event.preventDefault();
  if (event.key === "Escape") screen.cancel();
  else if (screen.picker) pickWithKey(event);
  else {
    // The key's position stands in for its character on layouts without Latin letters or unshifted digits.
    const keys = [event.key, event.code.replace(/^(Digit|Key)/, "")].map((key) => CSS.escape(key.toLowerCase()));
    const isLatin = /^[a-z0-9?]$/i.test(event.key);
    const button = document.querySelector(`[data-key="${keys[isLatin ? 0 : 1]}"]`);
    if (!button) return;
    event.preventDefault();
    return press(button, event.timeStamp);
  }
  screen.draw();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) press(button, event.timeStamp);
});

byId("tweet").addEventListener("click", (event) => {
  const pieces = piecesOn(screen.deck.card);
  const selection = getSelection();
  const spans = [...byId("tweet").children];
  const dragged = selection.isCollapsed ? [] : spans.filter((span) => isPartlySelected(span, selection.getRangeAt(0)));
  const touched = (dragged.length ? dragged : [event.target]).flatMap((span) => pieces[span.dataset.index] ?? []);
  if (!touched.some((piece) => piece.isWord)) return;
  if (screen.picker && !dragged.length) {
    screen.picker.tap(touched[0]);
  } else {
    screen.pick();
    screen.picker?.select(touched[0].start, touched.at(-1).end);
  }
  if (screen.picker) screen.draw();
});

// A selection that merely ends at a word's edge does not hold that word.
function isPartlySelected(span, range) {
  const text = span.firstChild;
  const startsAfter = range.startContainer === text && range.startOffset === text.length;
  const endsBefore = range.endContainer === text && range.endOffset === 0;
  return range.intersectsNode(text) && !startsAfter && !endsBefore;
}

byId("note").addEventListener("submit", () => {
  screen.keepNote();
  screen.draw();
});
byId("pass")?.addEventListener("change", (event) => screen.choosePass(event.target.value));

addEventListener("beforeunload", (event) => {
  // A single answer that is on its way outlives the page.
  if (screen.outbox.trouble || screen.outbox.waiting.length > 1) event.preventDefault();
});
addEventListener("online", () => screen.refresh());
document.addEventListener("visibilitychange", () => document.hidden || screen.refresh());

screen.refresh();
