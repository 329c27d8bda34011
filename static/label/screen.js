// What each action does to the cards, the outbox and the page.

import { apiAt } from "./api.js";
import { Deck } from "./deck.js";
import { Outbox } from "./outbox.js";
import { Picker } from "./picker.js";
import { NOT_THIS_ENTITY, byId, drawCard, drawSaving, piecesOn, tell, tellUncounted } from "./view.js";

const AHEAD = 3;

export class Screen {
  picker = null;
  #dealt = false;
  // A key pressed while a new target is on its way is meant for that target, which is not on the card yet.
  #adding = false;

  constructor(setup) {
    this.setup = setup;
    this.done = setup.done;
    this.call = apiAt(setup.api);
    this.deck = new Deck(setup.history);
    this.outbox = new Outbox(setup.storage, {
      send: (body) => this.call("POST", `answers/?ahead=${AHEAD}`, body),
      onSaved: (card, receipt) => this.#saved(card, receipt),
      onChange: () => drawSaving(this.outbox, this.deck),
    });
    for (const { card } of this.outbox.entries) this.deck.remember(card);
    if (setup.revise) this.deck.show(this.deck.history.find((card) => card.card === setup.revise));
  }

  async refresh() {
    this.draw();
    await this.outbox.flush();
    const shown = this.deck.card;
    await this.#telling(async () => {
      const cards = await this.call("POST", `hand/?ahead=${AHEAD}`);
      if (this.deck.card === shown && !this.picker) this.deck.dropUnlessAmong(cards);
      this.#deal(cards);
    });
  }

  draw() {
    const isFinished = this.#dealt && !this.outbox.waiting.length;
    byId("card").hidden = !this.deck.card;
    byId("finished").hidden = Boolean(this.deck.card) || !isFinished;
    byId("loading").hidden = Boolean(this.deck.card) || isFinished;
    byId("done").textContent = this.done.toLocaleString("en");
    if (this.deck.card) drawCard(this.deck, this.picker);
    drawSaving(this.outbox, this.deck);
  }

  get #canAnswer() {
    return this.deck.card && !this.deck.card.locked && !this.deck.card.feedback && !this.picker && !this.#adding;
  }

  label(name) {
    if (!this.#canAnswer) return;
    if (this.deck.answer(name)) this.#submit(false);
    else if (this.deck.firstOpenStep < 0) this.#saveChanges();
  }

  notThisEntity() {
    if (this.deck.card && this.deck.question) this.label(NOT_THIS_ENTITY);
  }

  // On an earlier card, skipping leaves its answer alone.
  skip() {
    if (this.deck.isRevisit && !this.deck.card.feedback) this.cancel();
    else if (this.#canAnswer) this.#submit(true);
  }

  back() {
    this.picker = null;
    this.deck.back();
  }

  step(index) {
    this.deck.step = Number(index);
  }

  // Esc: leave the picker, or go on from a card that has its answer.
  cancel() {
    if (this.picker) {
      this.picker = null;
    } else if (this.deck.isRevisit) {
      this.#goOn();
    }
  }

  note() {
    if (!this.#canAnswer) return;
    byId("note-text").value = this.deck.draft.note;
    byId("note").showModal();
  }

  keepNote() {
    this.deck.draft.note = byId("note-text").value.trim();
    this.#saveChanges();
  }

  open(id) {
    byId(id).showModal();
  }

  pick() {
    const picker = this.#canAnswer && this.setup.asks_targets && new Picker(piecesOn(this.deck.card));
    if (picker?.words?.length) this.picker = picker;
  }

  async addTarget() {
    const [card, range] = [this.deck.card, this.picker.range];
    this.picker = null;
    this.#adding = true;
    await this.outbox.flush();
    await this.#telling(async () => {
      card.targets = (await this.call("POST", `cards/${card.card}/targets/`, range)).targets;
      if (this.deck.card === card) this.deck.step = Math.max(this.deck.firstOpenStep, 0);
    });
    this.#adding = false;
  }

  async choosePass(questions) {
    await this.outbox.flush();
    await this.#telling(async () => {
      await this.call("PUT", "pass/", { questions });
      location.reload();
    });
  }

  answerAgain() {
    const { card } = this.outbox.refused[0];
    this.deck.show(this.deck.history.find((other) => other.card === card.card));
    delete this.deck.card.feedback;
  }

  discard() {
    this.outbox.discard(this.outbox.refused[0]);
    location.reload();
  }

  #submit(skip) {
    const { card } = this.deck;
    this.#save(skip);
    // A practice card stays on screen, for the feedback that comes with its receipt.
    if (card.practice) card.feedback = [];
    else this.#goOn();
  }

  #saveChanges() {
    const { isChanged, draft, firstOpenStep } = this.deck;
    if (isChanged && (firstOpenStep < 0 || draft.skip)) this.#save(firstOpenStep >= 0);
  }

  #save(skip) {
    const { card, draft, shownAt } = this.deck;
    if (!skip && (!card.answer || card.answer.skip)) this.done += 1;
    draft.skip = skip;
    card.answer = structuredClone(draft);
    this.deck.remember(card);
    const seconds = (performance.now() - shownAt) / 1000;
    this.outbox.add(card, { ...card.answer, card: card.card, seconds, guidelines: this.setup.guidelines });
    tell("");
  }

  async #goOn() {
    if (!this.setup.revise) return this.deck.showNext();
    await this.outbox.flush();
    if (!this.outbox.entries.length) location.assign(this.setup.answers);
  }

  #saved(card, receipt) {
    tellUncounted(card, receipt);
    if (receipt.feedback || receipt.locked) card.locked = true;
    card.feedback = receipt.feedback;
    this.#deal(receipt.next ? [receipt.next, ...receipt.ahead] : []);
    // A member who was paused gets no next card either, and learns why by asking for one.
    if (receipt.next) this.draw();
    else this.refresh();
  }

  #deal(cards) {
    this.#dealt = true;
    this.deck.deal(cards);
  }

  async #telling(work) {
    try {
      await work();
    } catch (error) {
      tell(error.message);
    }
    this.draw();
  }
}
