// The words that someone is marking as a new target.

export class Picker {
  constructor(pieces) {
    this.words = pieces.filter((piece) => piece.isWord);
    this.anchor = this.focus = 0;
  }

  get range() {
    const [first, last] = [this.anchor, this.focus].sort((a, b) => a - b);
    return { start: this.words[first].start, end: this.words[last].end };
  }

  move(by, extend) {
    this.focus = Math.min(Math.max(this.focus + by, 0), this.words.length - 1);
    if (!extend) this.anchor = this.focus;
  }

  // Typing a letter goes to the next word that starts with it.
  jumpTo(letter) {
    const matches = this.words.flatMap((word, index) => (word.shown.toLowerCase().startsWith(letter) ? [index] : []));
    this.anchor = this.focus = matches.find((index) => index > this.focus) ?? matches[0] ?? this.focus;
  }

  select(start, end) {
    const covered = this.words.flatMap((word, index) => (word.end > start && word.start < end ? [index] : []));
    if (covered.length) [this.anchor, this.focus] = [covered[0], covered.at(-1)];
    return covered.length > 0;
  }

  // A tap beside the marked words takes that word in; any other starts again.
  tap(piece) {
    const index = this.words.findIndex((word) => word.start === piece.start);
    if (index < 0) return;
    const [first, last] = [this.anchor, this.focus].sort((a, b) => a - b);
    [this.anchor, this.focus] = index === last + 1 ? [first, index] : index === first - 1 ? [last, index] : [index, index];
  }
}
