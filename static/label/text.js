// A tweet's text as words. Offsets count code points of the stored text, as they do on the server.

const ESCAPES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export function asTyped(text) {
  return text.replace(/&(?:amp|lt|gt|quot);/g, (escape) => ESCAPES[escape]);
}

// The runs that can be picked, each with its offsets. A run also ends wherever a target does.
export function piecesOf(text, edges = []) {
  const pieces = [];
  let start = 0;
  for (const part of text.split(/(&(?:amp|lt|gt|quot);)/)) {
    const runs = part.startsWith("&") && part in ESCAPES ? [part] : Array.from(segmenter.segment(part), (s) => s.segment);
    for (const run of runs) {
      const points = [...run];
      const end = start + points.length;
      const cuts = [start, ...new Set(edges.filter((edge) => start < edge && edge < end)), end].sort((a, b) => a - b);
      for (let i = 1; i < cuts.length; i++) {
        const shown = asTyped(points.slice(cuts[i - 1] - start, cuts[i] - start).join(""));
        const isWord = /[\p{L}\p{N}\p{Extended_Pictographic}\p{Regional_Indicator}]/u.test(shown);
        pieces.push({ start: cuts[i - 1], end: cuts[i], shown, isWord });
      }
      start = end;
    }
  }
  return pieces;
}

// Plain inline spans, which leave the order of right-to-left words to the browser.
export function drawText(element, pieces, classOf) {
  element.replaceChildren(
    ...pieces.map((piece, index) => {
      const span = document.createElement("span");
      span.textContent = piece.shown;
      span.className = classOf(piece);
      span.dataset.index = index;
      return span;
    }),
  );
}
