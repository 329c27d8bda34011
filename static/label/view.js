// Draws the screen. Users' text only ever goes in through textContent.

import { labelFor } from "./deck.js";
import { asTyped, drawText, piecesOf } from "./text.js";

export const NOT_THIS_ENTITY = "not-this-entity";
export const byId = (id) => document.getElementById(id);

const spoken = (label) => (label === NOT_THIS_ENTITY ? "not this entity" : label);
const within = (piece, spans) => spans.some(([start, end]) => start <= piece.start && piece.end <= end);

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function piecesOn(card) {
  return piecesOf(card.tweet.text, card.targets.flatMap((target) => target.spans.flat()));
}

export function drawCard(deck, picker) {
  const { card, question } = deck;
  const marked = card.targets.flatMap((target) => target.spans);
  const picked = picker && [[picker.range.start, picker.range.end]];
  drawText(byId("tweet"), piecesOn(card), (piece) => {
    if (picked && within(piece, picked)) return "picked";
    if (!picked && question && within(piece, question.spans)) return "asked";
    return within(piece, marked) ? "target" : "";
  });
  byId("card").dataset.card = card.card;
  byId("asking").hidden = Boolean(picker);
  byId("picking").hidden = !picker;
  byId("remark").textContent = remarkOn(deck);
  drawQuestion(deck);
  drawTrail(deck);
  announce(deck, picker);
}

function remarkOn({ card, isRevisit, draft }) {
  if (card.locked) return "Locked, because you have seen others' answers or the model's. Esc goes on.";
  const kind = isRevisit ? "Your earlier answer. Change it, or press Esc to go on." : card.practice ? "Practice" : "";
  return [kind, draft.note && `Note: ${draft.note}`].filter(Boolean).join(" · ");
}

function drawQuestion({ card, question, draft }) {
  const entity = question && element("bdi", question.entity, { className: "asked" });
  const words = question ? ["How does the author feel about ", entity, "?"] : ["What feeling does the tweet express?"];
  byId("question").replaceChildren(...words);
  for (const button of byId("labels").children) {
    button.setAttribute("aria-pressed", button.dataset.label === labelFor(draft, question));
    button.disabled = Boolean(card.locked);
  }
  byId("not-this-entity").disabled = !question || Boolean(card.locked);
}

function drawTrail(deck) {
  const steps = deck.questions.map((question, step) => {
    const label = labelFor(deck.draft, question);
    const button = element("button", "", { className: "quiet small" });
    button.append(element("bdi", question ? question.entity : "This tweet"));
    if (label || step === deck.step) button.append(element("strong", label ? spoken(label) : "?"));
    Object.assign(button.dataset, { action: "step", value: step });
    if (step === deck.step) button.setAttribute("aria-current", "step");
    return button;
  });
  byId("trail").replaceChildren(...(steps.length > 1 || deck.isRevisit ? steps : []));
}

let announcedCard = null;

function announce({ card }, picker) {
  const tweet = card.card === announcedCard ? "" : asTyped(card.tweet.text);
  const picked = Array.from(byId("tweet").querySelectorAll(".picked"), (span) => span.textContent).join("");
  const text = picker ? `Marked: ${picked}` : `${tweet} ${byId("question").textContent}`;
  if (tweet || !byId("announcer").textContent.endsWith(text)) byId("announcer").textContent = text;
  announcedCard = card.card;
}

export function drawSaving({ waiting, refused, trouble }) {
  const unsaved = trouble ? waiting.length + refused.length : refused.length;
  const saving = byId("saving");
  saving.textContent = unsaved ? `${unsaved} not saved` : waiting.length ? "Saving…" : "Saved";
  saving.className = unsaved ? "bad" : "";
  byId("trouble").hidden = !trouble;
  byId("trouble").textContent = trouble && `${trouble} Your answers are kept in this browser and will be sent again.`;
  byId("refused").hidden = !refused.length;
  byId("refusal").textContent = refused.length ? `An answer was not saved. ${refused[0].refusal}` : "";
}

export function tell(text) {
  byId("told").textContent = text;
  byId("told").hidden = !text;
}

export function drawFeedback(feedback) {
  const lines = feedback.map(({ entity, yours, decided, reason }) => {
    const verdict = yours === decided ? `${spoken(decided)}, as you said.` : `${spoken(decided)}. You said ${spoken(yours) ?? "nothing"}.`;
    const line = element("li", "", { className: yours === decided ? "good" : "bad" });
    line.append(element("strong", `${entity ?? "The tweet"}: `), `${verdict} ${reason}`);
    return line;
  });
  byId("feedback-lines").replaceChildren(...lines);
}
