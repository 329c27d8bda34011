// The cards in the browser: those answered, the one on screen, and those leased ahead.

const BLANK = { label: null, targets: {}, note: "" };

export function questionsOf(card) {
  return [...(card.ask_tweet ? [null] : []), ...card.targets];
}

// A question is a target, or null for the tweet itself.
export function labelFor(answer, question) {
  return question ? answer.targets[question.id] : answer.label;
}

// A card that loses a question is dealt again under a new id, perhaps while the old one is being answered.
function overlap(card, other) {
  if (card.tweet.id !== other.tweet.id) return false;
  return (card.ask_tweet && other.ask_tweet) || card.targets.some(({ id }) => other.targets.some((target) => target.id === id));
}

export class Deck {
  hand = [];
  card = null;
  draft = null;
  step = 0;
  shownAt = 0;
  #drafts = new Map();

  constructor(history) {
    this.history = history;
  }

  get questions() {
    return questionsOf(this.card);
  }

  get question() {
    return this.questions[this.step];
  }

  get isRevisit() {
    return Boolean(this.card?.answer);
  }

  get isChanged() {
    return this.isRevisit && JSON.stringify(this.draft) !== JSON.stringify(this.card.answer);
  }

  get firstOpenStep() {
    return this.questions.findIndex((question) => !labelFor(this.draft, question));
  }

  // The server's hand still holds the cards whose answers are on their way to it.
  deal(cards) {
    const reading = this.card && !this.isRevisit ? [this.card] : [];
    const met = [...this.history, ...reading];
    this.hand = [...reading, ...cards.filter((card) => !met.some((other) => overlap(card, other)))];
    if (!this.card) this.showNext();
  }

  // The card on screen may have been answered in another tab, or gone to a colleague. A begun answer is kept.
  dropUnlessAmong(cards) {
    if (!this.card || this.isRevisit || JSON.stringify(this.draft) !== JSON.stringify(BLANK)) return;
    if (!cards.some((card) => card.card === this.card.card)) this.show(null);
  }

  show(card, step = 0) {
    if (this.card && !this.isRevisit) this.#drafts.set(this.card.card, this.draft);
    this.card = card;
    this.step = step;
    this.shownAt = performance.now();
    this.draft = card && structuredClone(card.answer ?? this.#drafts.get(card.card) ?? BLANK);
  }

  showNext() {
    this.show(this.hand[0] ?? null);
    if (this.card) this.step = Math.max(this.firstOpenStep, 0);
  }

  back() {
    if (this.card && this.step > 0) {
      this.step -= 1;
      return;
    }
    const previous = this.history[(this.isRevisit ? this.history.indexOf(this.card) : this.history.length) - 1];
    if (previous) this.show(previous, questionsOf(previous).length - 1);
  }

  // Returns whether that was the card's last answer.
  answer(label) {
    if (this.question) this.draft.targets[this.question.id] = label;
    else this.draft.label = label;
    const next = this.step + 1 < this.questions.length ? this.step + 1 : this.firstOpenStep;
    if (next >= 0) this.step = next;
    return next < 0;
  }

  remember(card) {
    const known = this.history.findIndex((other) => other.card === card.card);
    this.history.splice(known < 0 ? this.history.length : known, 1, card);
    this.hand = this.hand.filter((other) => other.card !== card.card);
    this.#drafts.delete(card.card);
  }
}
