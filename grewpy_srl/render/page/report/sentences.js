// The sentences behind a number, with their phrases marked.
const irregular = new Map(data.forms);
// Close to the parser's own tokens, so that `predicate_id` says roughly where the predicate stands.
const TOKEN = /[\p{L}\p{M}]+?(?=n['’]t\b)|n['’]t\b|(?<=\p{L})['’](?:s|re|ve|ll|d|m)\b|(?:\p{L}\.){2,}|\p{N}+(?:[.,:]\p{N}+)+|[\p{L}\p{M}\p{N}]+|--+|\.\.+|\S/giu;
const LETTER = /[\p{L}\p{N}]/u;
const LONGEST = 600;  // Of a longer sentence, only what stands near the predicate is shown at first.
let openedBy = null;

// Return a handler that shows some rows. A key, unlike a click, takes the focus along, and Escape brings it back.
function opening(title, rows) {
  return event => {
    const from = event.currentTarget;
    if (!from.closest("aside")) {
      openedBy?.removeAttribute("aria-current");
      (openedBy = from).setAttribute("aria-current", "true");
    }
    showSentences(title, rows);
    if (!event.detail) $("shown").focus();
    else $("shown").scrollIntoView({ block: "nearest" });
  };
}

function showSentences(title, rows) {
  const list = html("ol"), marks = ["doer", "predicate", "undergoer", "recipient", "source", "cue"];
  $("shown").textContent = clipped(title, 300);
  $("sentences").replaceChildren(
    rows.length ? tally(title.replace(/: (asserted|claimed|denied|open)$/, ""), rows) : nothing("No row passes the filters."),
    html("p", { class: "key" }, marks.map(name => [html("mark", { class: name }, name), " "])),
    list, batched(list, rows, 20, sentenceItem));
  $("sentences").parentNode.scrollTop = 0;
}

function sentenceItem(row) {
  const named = role => actorsIn(role, row).map(one => clipped(actors[one], 80)).join("; ");
  const [own, ofDocument] = [data.dates.event, data.dates.document].map(dates => valueIn(dates, row));
  const status = cell("status", row), modality = cell("modality", row);
  const facts = [
    named("source") && `according to ${named("source")}`,
    [named("doer"), cell("predicate", row), named("undergoer")].filter(Boolean).join(" → "),
    own && `event dated ${own}`,
    (cell("doc", row) || ofDocument) && ["document", cell("doc", row), ofDocument && `of ${ofDocument}`].filter(Boolean).join(" "),
    ...data.kept.map(column => clipped(valueIn(column, row), 80)),
  ];
  return html("li", { class: status },
    html("p", { class: "sentence" }, cell("sentence", row) ? marked(row) : "(The table does not have this sentence.)"),
    html("p", { class: "faint" }, html("b", {}, modality ? `${status} (${modality})` : status), facts.map(fact => fact && ` · ${fact}`)));
}

// The table has no offsets, so each phrase is looked for in the sentence, as near to the predicate as it is found.
function marked(row) {
  const text = cell("sentence", row), verb = predicateSpan(text, cell("predicate", row), Number(cell("predicate_id", row)));
  const tints = new Array(text.length).fill(""), lines = [...tints], spans = [["predicate", verb]];
  const phrases = { doer: "doer", undergoer: "undergoer", recipient: "recipient", source: "according_to", cue: "cue" };
  for (const [kind, name] of Object.entries(phrases)) {
    const texts = [cell(name, row), columns[`${name}_head`] && cell(`${name}_head`, row)].filter(Boolean);
    const taken = spans.map(([, span]) => span).filter(Boolean);
    spans.push([kind, texts.map(phrase => phraseSpan(text, phrase, verb?.[0] ?? 0, taken)).find(Boolean)]);
  }
  // A short phrase shows within a longer one. A source or a cue is underlined, so that "nobody" can be a doer as well.
  for (const [kind, span] of spans.filter(([, span]) => span).sort(([, a], [, b]) => (b[1] - b[0]) - (a[1] - a[0]))) {
    (kind === "source" || kind === "cue" ? lines : tints).fill(kind, ...span);
  }
  const kinds = tints.map((tint, place) => `${tint} ${lines[place]}`.trim());
  const pieces = (from, to) => {
    const parts = [];
    for (let start = from, end = from; start < to; start = end) {
      while (end < to && kinds[end] === kinds[start]) end++;
      parts.push(kinds[start] ? html("mark", { class: kinds[start] }, text.slice(start, end)) : text.slice(start, end));
    }
    return parts;
  };
  if (text.length <= LONGEST) return pieces(0, text.length);
  const from = Math.max(0, (verb?.[0] ?? 0) - LONGEST / 2), to = Math.min(text.length, from + LONGEST);
  const whole = ({ target }) => focusOn(filled(target.parentNode, {}, [target.parentNode.replaceChildren(), pieces(0, text.length)]));
  return [from > 0 && "… ", ...pieces(from, to), " ", html("button", { class: "more", onclick: whole }, "Show all")];
}

function phraseSpan(text, phrase, near, taken) {
  let best = null, lowest = Infinity;
  for (let start = text.indexOf(phrase); start >= 0; start = text.indexOf(phrase, start + 1)) {
    const end = start + phrase.length;
    const inWord = LETTER.test(text[start - 1] ?? "") || LETTER.test(text[end] ?? "");
    const isTaken = taken.some(([from, to]) => from === start && to === end);
    const cost = Math.max(start - near, near - end, 0) + (isTaken + 2 * inWord) * text.length;
    if (cost < lowest) [best, lowest] = [[start, end], cost];
  }
  return best;
}

// The word that is most like the lemma and nearest to its number. "The sale" is `sell`, so a near word need not be very like.
function predicateSpan(text, predicate, id) {
  const lemma = predicate.toLowerCase().split(" ")[0].split("-").at(-1);
  let best = null, lowest = Infinity, number = 0;
  for (const token of text.matchAll(TOKEN)) {
    const word = token[0].toLowerCase(), distance = Math.abs(++number - (id || number));
    let shared = 0;
    while (shared < lemma.length && word[shared] === lemma[shared]) shared++;
    const isForm = irregular.get(word) === lemma
      || (shared >= Math.min(lemma.length, Math.max(3, lemma.length - 3)) && word.length <= 2 * lemma.length + 2);
    const isNear = id > 0 && (shared > 0 ? distance <= 2 : distance === 0 && LETTER.test(word));
    const cost = isForm ? distance : isNear ? 5 + 2 * distance - Math.min(shared, 3) : Infinity;
    if (cost < lowest) [best, lowest] = [[token.index, token.index + token[0].length], cost];
  }
  return best;
}
