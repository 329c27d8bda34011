// Draws the screen. Users' text only ever goes in through textContent.

import { labelFor } from "./deck.js";
import { asTyped, drawText, piecesOf } from "./text.js";

export const NOT_THIS_ENTITY = "not-this-entity";
const WHY_LOCKED = "it is an example in the guidelines, or you have seen others' answers or the model's.";
const QUOTED_LENGTH = 30;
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
  byId("asking").hidden = Boolean(picker || card.feedback);
  byId("go-on").hidden = !deck.isRevisit || byId("asking").hidden;
  byId("picking").hidden = !picker;
  byId("remark").textContent = remarkOn(deck);
  drawQuestion(deck);
  drawTrail(deck);
  drawFeedback(card);
  announce(deck, picker);
}

function remarkOn({ card, isRevisit, isChanged, draft }) {
  if (card.feedback) return "Practice";
  if (card.locked) return `Locked: ${WHY_LOCKED}`;
  if (isChanged) return "Not saved until every question has an answer.";
  const kind = isRevisit ? "Your earlier answer. You can change it." : card.practice ? "Practice" : "";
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

export function drawSaving({ waiting, refused, trouble }, deck) {
  const unsaved = trouble ? waiting.length + refused.length : refused.length;
  const saving = byId("saving");
  const progress = deck.isChanged ? "Answer the rest to save" : waiting.length ? "Saving…" : "Saved";
  saving.textContent = unsaved ? `${unsaved} not saved` : progress;
  saving.className = unsaved || deck.isChanged ? "bad" : "";
  byId("trouble").hidden = !trouble;
  byId("trouble").textContent = trouble && `${trouble} Your answers are kept in this browser and will be sent again.`;
  byId("refused").hidden = !refused.length;
  byId("answer-again").hidden = Boolean(refused[0]?.isLocked);
  byId("refusal").textContent = refused.length ? `An answer was not saved. ${refused[0].refusal}` : "";
}

export function tell(text) {
  byId("told").textContent = text;
  byId("told").hidden = !text;
}

// The screen has moved on by now, so the tweet is quoted.
export function tellUncounted(card, { surplus, locked }) {
  if (!surplus && !locked) return;
  const points = [...asTyped(card.tweet.text)];
  const quote = points.slice(0, QUOTED_LENGTH).join("") + (points.length > QUOTED_LENGTH ? "…" : "");
  const on = (entities) => `Your answer on ${entities.map((entity) => entity ?? "the tweet").join(", ")}`;
  const sentences = [
    surplus && `${on(surplus)} came too late. It is kept, and counts only if another vote is wanted.`,
    locked && `${on(locked)} was not taken: ${WHY_LOCKED}`,
  ];
  tell(`“${quote}”: ${sentences.filter(Boolean).join(" ")}`);
}

function drawFeedback({ feedback, locked }) {
  const wasHidden = byId("feedback").hidden;
  byId("feedback").hidden = !feedback;
  if (!feedback) return;
  if (wasHidden) byId("feedback").querySelector("button").focus();
  const lines = feedback.map(({ entity, yours, decided, reason }) => {
    const verdict = yours === decided ? `${spoken(decided)}, as you said.` : `${spoken(decided)}. You said ${spoken(yours) ?? "nothing"}.`;
    const line = element("li", "", { className: yours === decided ? "good" : "bad" });
    line.append(element("strong", `${entity ?? "The tweet"}: `), `${verdict} ${reason}`);
    return line;
  });
  byId("feedback-lines").replaceChildren(...(locked ? lines : [element("li", "Waiting for the server…")]));
}
