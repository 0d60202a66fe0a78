const data = JSON.parse(document.getElementById("data").textContent), ruleTexts = new Map(data.rules);
const $ = (id) => document.getElementById(id);
// A view is what one entry of the list shows: the answer, a graph, a question or a step.
let trace, forms, views, position;

const named = (id) => `${forms.get(String(id))}(${id})`;
const key = (arc) => JSON.stringify([arc.source, arc.label, arc.target]);
const faint = (...parts) => html("span", {class: "faint"}, parts);
const phrase = (one) => one.text + (one.sent_id && one.sent_id !== trace.sent_id ? ` [${one.sent_id}]` : "");
const concerns = (edit, rule) => [rule, rule.replace(/\.[^.]*$/, "")].includes(edit.rule);
const editsOf = (rule) => trace.edits.filter((edit) => concerns(edit, rule));
const edited = (edit) => html("span", {class: "edited"}, `${edit.what} at ${edit.file}:${edit.line}`);
const mark = (rule) => editsOf(rule).length ? html("span", {class: "edited"}, " (changed)") : [];
// A long name may break after a full stop.
const dotted = (name) => name.split(/(?<=\.)/).map((part) => [part, html("wbr", {})]);

// The tree's arcs go on the left; the pipeline's own go on the right.
const isAdded = (arc) => arc.label.startsWith("E:") ||
  (trace.answers.length > 0 && /^(deep|slot|mod|role|word|span|given|status|discourse|event)(:|$)/.test(arc.label));

// Draw a graph after some steps. With `marked`, the last one's changes stand out.
function after(nodes, start, steps, marked, isRight) {
  const arcs = new Map(start.map((arc) => [key(arc), arc])), last = marked ? steps.at(-1) : null;
  const state = new Map(steps.flatMap((step) => step.nodes).filter(([, what]) => what !== "moved"));
  const tags = new Map(steps.flatMap((step) => step.features).filter((one) => one.name === "upos").map((one) => [one.word, one.new]));
  for (const step of steps) {
    for (const arc of step.removed) step === last ? arcs.set(key(arc), {...arc, kind: "removed"}) : arcs.delete(key(arc));
    for (const arc of step.added) arcs.set(key(arc), {...arc, kind: step === last ? "added" : ""});
  }
  return diagram(
    nodes.filter((node) => node.id[0] !== "+" || state.has(node.id)).map((node) => ({
      ...node, tag: tags.get(node.id) ?? node.tag, deleted: state.get(node.id) === "deleted",
      names: Object.keys(last?.bound ?? {}).filter((name) => last.bound[name] === node.id),
    })),
    [...arcs.values()].map((arc) => ({...arc, right: isRight(arc)})));
}

function sentenceAfter(count, marked, roles = []) {
  const words = [{id: "0", form: "ROOT", tag: ""}, ...trace.words];
  return after(words, [...trace.arcs, ...roles], trace.steps.slice(0, count), marked, (arc) => roles.some((one) => key(one) === key(arc)) || isAdded(arc));
}

function questionAfter(question, count) {
  const nodes = question.nodes.map(({id, phrase}) => ({id, form: forms.get(id), tag: phrase?.sent_id ?? ""}));
  const given = new Set(question.arcs.map(key));
  return after(nodes, question.arcs, question.steps.slice(0, count), count > 0, (arc) => !given.has(key(arc)));
}

const roleArcs = () => trace.verbs.flatMap(({id, result}) => [
  ...result.arguments.map((a) => ({source: `${id}`, target: `${a.head}`, label: a.role ?? "?", kind: "role"})),
  ...result.modifiers.map((m) => ({source: `${id}`, target: `${m.head}`, label: `(${m.type})`})),
]);

function stepDetails(step) {
  const edge = (sign, kind) => (arc) =>
    html("p", {class: kind}, `${sign} ${named(arc.source)} -[${arc.label}]-> ${named(arc.target)}`);
  return html("article", {},
    html("h2", {}, dotted(step.rule)),
    html("p", {class: "faint"}, step.file && `${step.file}:${step.line}`),
    editsOf(step.rule).map((edit) => html("p", {}, edited(edit))),
    html("p", {}, Object.entries(step.bound).map(([name, id]) => `${name} = ${named(id)}`).join(", ")),
    step.removed.map(edge("−", "removed")),
    step.added.map(edge("+", "added")),
    step.nodes.map(([id, what]) => html("p", {}, `${named(id)} ${what}`)),
    step.features.map((change) => change.new === null
      ? html("p", {class: "removed"}, `− ${named(change.word)}.${change.name}`)
      : html("p", {class: "added"}, `+ ${named(change.word)}.${change.name} = ${change.new}`)),
    ruleTexts.has(step.rule) ? html("pre", {}, ruleTexts.get(step.rule).replaceAll("\r", "")) : []);
}

function chain(rules) {
  return html("p", {class: "chain"}, Object.entries(rules).map(([name, number], index) => {
    const button = html("button", {}, dotted(name.slice(name.indexOf(".") + 1)), mark(name));
    button.onclick = () => show(views.findIndex((view) => view.step?.number === number));
    return [index ? " → " : "", button];
  }));
}

const leftOut = (verb, isOwn) => verb.unclaimed.filter((one) => one.is_own === isOwn).map((one) =>
  html("p", {class: "part edited"}, `${named(one.head)} is no ${one.role}: ${one.reason}.`));

function verbDetails(verb) {
  return html("details", {class: "part"}, html("summary", {}, `${verb.frames.length} frames tried`),
    html("p", {}, verb.note),
    leftOut(verb, false),
    verb.rivals.map((other) => html("p", {}, `Not read as “${other.lemma}”: ${other.reason}.`)),
    verb.backoff.map((b) => html("p", {}, `Back-off for ${named(b.head)}, ${b.model} model: ` +
      Object.entries(b.counts).map((count) => count.join(" ")).join(", "))),
    verb.frames.map((f) => html("p", {}, html("b", {}, f.verb_class), ` ${f.frame} `, faint(`${f.verdict}; ${f.file}:${f.line}`))));
}

// A predicate's answers follow it, and the predicates are in the order of the verbs.
function answerDetails() {
  const articles = [];
  for (const {kind, word, label, text, note, rules} of trace.answers) {
    if (["predicate", "reference", "date"].includes(kind)) {
      const title = html("h2", {}, `${label}(${word})`, text && ` = ${text}`, " ", faint(note));
      articles.push(html("article", {}, title, chain(rules)));
    } else {
      const line = html("p", {}, html("b", {class: kind === "role" ? "role" : "faint"}, label), ` ${text} `, faint(note));
      articles.at(-1).append(html("div", {class: "part"}, line, chain(rules)));
    }
  }
  trace.verbs.forEach((verb, index) => articles[index].append(...leftOut(verb, true), verbDetails(verb)));
  return [articles, idleEdits()];
}

// A change that keeps a rule from firing leaves no step to show it at.
function idleEdits() {
  const idle = trace.edits.filter((edit) => !views.some(({step}) => step && concerns(edit, step.rule)));
  return idle.length ? html("article", {}, html("h2", {}, "Changed rules with no step here"),
    idle.map((edit) => html("p", {}, dotted(edit.rule), " ", edited(edit)))) : [];
}

function questionDetails(question) {
  return html("article", {},
    html("h2", {}, `${question.sieves}: ${question.about.text}`),
    html("p", {}, question.answer),
    question.rivals.map((rival) => html("p", {}, html("span", {class: "removed"}, "✗ "), phrase(rival), " ", faint(rival.reason))),
    question.nodes.map((node) => html("details", {}, html("summary", {}, `Features of ${named(node.id)}`),
      html("p", {}, Object.entries(node.features).map((pair) => pair.join("=")).sort().join(", ")))));
}

function addView(place, caption, label, details, picture, step) {
  const index = views.length, button = html("button", {}, label);
  button.onclick = () => show(index);
  place.append(button);
  views.push({caption, button, details, picture, step});
}

function addStep(place, step, picture, context = () => []) {
  const words = Object.values(step.bound).slice(0, 2).map(named).join(" ");
  const label = [faint(`${step.number} `), dotted(step.rule.replace(/^discourse\./, "")), mark(step.rule), " ", faint(words)];
  addView(place, `Step ${step.number}`, label, () => [stepDetails(step), context()], picture, step);
}

function listViews() {
  const list = $("steps"), hint = () => html("p", {}, "Step with ← and →.");
  const early = trace.normalized ? trace.steps.filter((step) => ["input", "normalize"].includes(step.stage)) : [];
  views = [];
  list.replaceChildren();
  if (trace.answers.length) addView(list, "Answer", "Answer", answerDetails, () => sentenceAfter(early.length, false, roleArcs()));
  if (early.length) {
    const fold = html("details", {}, html("summary", {}, `normalize: ${early.length} step(s)`));
    fold.open = early.some((step) => step.number && !trace.folded.includes(step.number));
    list.append(fold);
    addView(fold, "Input", "Input", hint, () => sentenceAfter(0));
    early.forEach((step, index) => addStep(fold, step, () => sentenceAfter(index + 1, true)));
  }
  addView(list, "Tree", early.length ? "Tree, after normalize" : "Tree", () => [hint(), idleEdits()], () => sentenceAfter(early.length));
  trace.steps.forEach((step, index) => {
    if (index < early.length) return;
    if (step.stage !== trace.steps[index - 1]?.stage) list.append(html("h3", {}, step.stage));
    addStep(list, step, () => sentenceAfter(index + 1, true));
  });
  for (const question of trace.questions) {
    const details = () => questionDetails(question);
    list.append(html("h3", {}, `${question.sieves}: ${question.about.text.slice(0, 40)}`));
    addView(list, "Question", "Question and answer", details, () => questionAfter(question, 0));
    question.steps.forEach((step, index) => addStep(list, step, () => questionAfter(question, index + 1), details));
  }
}

// Return the next view in a direction that is not folded away, if there is one.
function beside(direction) {
  let index = position + direction;
  while (views[index]?.button.closest("details:not([open])")) index += direction;
  return views[index] && index;
}

// Scroll a column, if it hides any of some parts.
function centre(column, parts) {
  if (!parts.length) return;
  const frame = column.getBoundingClientRect(), {top} = parts[0].getBoundingClientRect(), {bottom} = parts.at(-1).getBoundingClientRect();
  if (top < frame.top || bottom > frame.bottom) column.scrollTop += top - frame.top - Math.max(0, (frame.height - bottom + top) / 2);
}

function show(index) {
  if (!views[index]) return;
  position = index;
  const view = views[index], fold = view.button.closest("details");
  if (fold) fold.open = true;
  for (const one of views) one.button.toggleAttribute("aria-current", one === view);
  $("caption").textContent = view.caption;
  $("previous").disabled = beside(-1) === undefined;
  $("next").disabled = beside(1) === undefined;
  $("details").replaceChildren(html("div", {},
    trace.error ? html("pre", {class: "removed"}, trace.error) : [], view.details(), html("p", {class: "faint"}, trace.note)));
  $("details").scrollTop = 0;
  $("diagram").replaceChildren(view.picture());
  centre($("steps"), [view.button]);
  centre($("diagram"), [...$("diagram").querySelectorAll(".bound")]);
}

function choose(index) {
  trace = data.traces[index];
  forms = new Map([
    ["0", "ROOT"],
    ...trace.words.map((word) => [word.id, word.form]),
    ...trace.questions.flatMap((question) => question.nodes).map((node) => [node.id, node.phrase?.text ?? "(new)"]),
  ]);
  $("text").replaceChildren(printable(trace.text));
  $("answer").hidden = !trace.answers.length;
  listViews();
  show(views.findIndex((view) => ["Answer", "Tree"].includes(view.caption)));
}

$("sentence").append(...data.traces.map((one) => html("option", {}, `${one.sent_id}: ${one.text.slice(0, 70)} ${one.note}`)));
$("sentence").hidden = data.traces.length < 2;
$("sentence").onchange = () => choose($("sentence").selectedIndex);
$("answer").onclick = () => show(0);
$("first").onclick = () => show(views.findIndex((view) => view.caption === "Tree"));
$("previous").onclick = () => show(beside(-1));
$("next").onclick = () => show(beside(1));
$("last").onclick = () => show(views.length - 1);
document.onkeydown = (event) => {
  const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (direction && event.target.tagName !== "SELECT") show(beside(direction));
};
choose(0);
