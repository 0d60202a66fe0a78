"use strict";
// Position 0 is the input, position n the graph after step n, and one more, if there are verbs, the roles.
const traces = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const LEVEL = 22;
let trace, position;

// Every string reaches the page as a text node, with control characters spelled out.
const printable = (text) => String(text).replace(
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
  (c) => c < "\u0100" ? "\\x" + c.charCodeAt(0).toString(16).padStart(2, "0") : "\\u" + c.charCodeAt(0).toString(16));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) element.append(child instanceof Node ? child : printable(child));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const end = () => trace.steps.length + (trace.verbs.length ? 1 : 0);
const named = (id) => `${id === "0" ? "ROOT" : trace.words.find((word) => word.id === String(id)).form}(${id})`;
const key = (arc) => JSON.stringify([arc.source, arc.label, arc.target]);

// Arcs that the input had, or that replace them, go above the words; the pipeline's own go below.
const isBelow = (arc) => arc.label.startsWith("E:") ||
  (trace.verbs.length > 0 && /^(deep|slot|mod|role|word|span|given)(:|$)/.test(arc.label));

function arcsNow() {
  if (position > trace.steps.length) {
    return trace.verbs.flatMap(({id, result}) => [
      ...result.arguments.map((a) => ({source: `${id}`, target: `${a.head}`, label: a.role ?? "?", kind: "role"})),
      ...result.modifiers.map((m) => ({source: `${id}`, target: `${m.head}`, label: m.type, below: true})),
    ]);
  }
  const arcs = new Map(trace.arcs.map((arc) => [key(arc), arc]));
  trace.steps.slice(0, position).forEach((step, index) => {
    const now = index === position - 1;
    for (const arc of step.removed) now ? arcs.set(key(arc), {...arc, kind: "removed"}) : arcs.delete(key(arc));
    for (const arc of step.added) arcs.set(key(arc), {...arc, kind: now ? "added" : ""});
  });
  return [...arcs.values()].map((arc) => ({...arc, below: isBelow(arc)}));
}

// Each arc goes one level above the highest shorter arc that it spans.
function stack(arcs, column) {
  const height = [];
  const span = (arc) => [column.get(arc.source), column.get(arc.target)].sort((a, b) => a - b);
  const length = (arc) => span(arc)[1] - span(arc)[0];
  for (const arc of [...arcs].sort((a, b) => length(a) - length(b))) {
    const [left, right] = span(arc);
    const gaps = Array.from({length: Math.max(1, right - left)}, (_, offset) => left + offset);
    arc.level = 1 + gaps.reduce((most, gap) => Math.max(most, height[gap] ?? 0), 0);
    for (const gap of gaps) height[gap] = arc.level;
  }
  return arcs.reduce((most, arc) => Math.max(most, arc.level), 0);
}

function drawDiagram() {
  const step = trace.steps[position - 1];
  const state = new Map(trace.steps.slice(0, position).flatMap((one) => one.nodes).filter(([, what]) => what !== "moved"));
  const words = [{id: "0", form: "ROOT", tag: ""}, ...trace.words.filter((word) => word.id[0] !== "+" || state.has(word.id))];
  const column = new Map(words.map((word, index) => [word.id, index]));
  const widths = words.map((word) => Math.max(76, 10 * printable(word.form).length + 14));
  let width = 0;
  const centres = widths.map((own) => (width += own) - own / 2);
  const arcs = arcsNow();
  const top = LEVEL * stack(arcs.filter((arc) => !arc.below), column) + 22;
  const bottom = top + 54;
  const height = bottom + LEVEL * stack(arcs.filter((arc) => arc.below), column) + 14;
  const picture = svg("svg", {width, height, role: "img", "aria-label": "Dependency graph"});
  let focus;
  words.forEach((word, index) => {
    const names = Object.entries(step?.bound ?? {}).filter(([, id]) => id === word.id).map(([name]) => name);
    const x = centres[index];
    if (names.length) {
      focus ??= x;
      picture.append(svg("rect", {x: x - widths[index] / 2 + 3, y: top + 3, width: widths[index] - 6, height: 48, rx: 5}));
    }
    picture.append(
      svg("text", {x, y: top + 19, class: state.get(word.id) === "deleted" ? "form deleted" : "form"}, word.form),
      svg("text", {x, y: top + 33, class: "faint"}, `${word.id} ${word.tag}`),
      svg("text", {x, y: top + 47}, names.join(", ")));
  });
  for (const arc of arcs) {
    const to = centres[column.get(arc.target)];
    const from = centres[column.get(arc.source)] + (centres[column.get(arc.source)] < to ? 9 : -9);
    const [base, sign] = arc.below ? [bottom, 1] : [top, -1];
    const y = base + sign * LEVEL * arc.level, bend = from < to ? 8 : -8;
    picture.append(svg("g", {class: `arc ${arc.kind ?? ""}`},
      svg("path", {d: `M${from},${base} V${y - sign * 8} Q${from},${y} ${from + bend},${y} H${to - bend} Q${to},${y} ${to},${y - sign * 8} V${base}`}),
      svg("path", {class: "tip", d: `M${to},${base} l-3,${sign * 6} h6 z`}),
      svg("text", {x: (from + to) / 2, y: y - 3}, arc.label)));
  }
  $("diagram").replaceChildren(picture);
  if (focus !== undefined) $("diagram").scrollLeft = focus - $("diagram").clientWidth / 3;
}

function stepDetails(step) {
  const edge = (sign, kind) => (arc) =>
    html("p", {class: kind}, `${sign} ${named(arc.source)} -[${arc.label}]-> ${named(arc.target)}`);
  return html("article", {},
    html("h2", {}, step.rule),
    html("p", {class: "faint"}, step.file && `${step.file}:${step.line}`),
    html("p", {}, Object.entries(step.bound).map(([name, id]) => `${name} = ${named(id)}`).join(", ")),
    step.removed.map(edge("−", "removed")),
    step.added.map(edge("+", "added")),
    step.nodes.map(([id, what]) => html("p", {}, `${named(id)} ${what}`)),
    step.features.map((change) => change.new === null
      ? html("p", {class: "removed"}, `− ${named(change.word)}.${change.name}`)
      : html("p", {class: "added"}, `+ ${named(change.word)}.${change.name} = ${change.new}`)));
}

function verbDetails(verb) {
  const row = (kind, ...cells) => html("tr", {}, cells.map((cell, n) => html("td", {class: n ? "" : kind}, cell)));
  const {arguments: phrases, modifiers, voice, status, cue, according_to: source} = verb.result;
  return html("article", {},
    html("h2", {}, `${named(verb.id)}: ${verb.result.class ?? verb.note}${voice === "passive" ? ", passive" : ""}`),
    html("p", {}, status + (cue ? ` by “${cue.text}”` : "") + (source ? `, according to ${source.text}` : "")),
    html("table", {},
      phrases.map((a) => row("role", a.role ?? "?", a.text, a.role ? `${a.source}, ${a.confidence}` : "")),
      modifiers.map((m) => row("faint", m.type, m.text, ""))),
    verb.rivals.map((other) => html("p", {}, `Not read as “${other.lemma}”: ${other.reason}.`)),
    verb.backoff.map((b) => html("p", {}, `Back-off for ${named(b.head)}, ${b.model} model: ` +
      Object.entries(b.counts).map((count) => count.join(" ")).join(", "))),
    html("details", {}, html("summary", {}, `${verb.frames.length} frames tried`),
      html("table", {}, verb.frames.map((f) => row("", f.verb_class, f.frame, f.verdict, `${f.file}:${f.line}`)))));
}

function show(wanted) {
  position = Math.max(0, Math.min(end(), wanted));
  const step = trace.steps[position - 1];
  $("slider").value = position;
  $("caption").textContent = step ? `Step ${position} of ${trace.steps.length}` : position ? "Roles" : "Input";
  $("first").disabled = $("previous").disabled = position === 0;
  $("last").disabled = $("next").disabled = position === end();
  $("steps").querySelectorAll("button").forEach((button, index) => {
    button.toggleAttribute("aria-current", index === position - 1);
    if (index === position - 1) $("steps").scrollTop = button.offsetTop - $("steps").clientHeight / 2;
  });
  $("details").replaceChildren(
    ...(step ? [stepDetails(step)] : position ? trace.verbs.map(verbDetails) : [html("p", {}, "Step with ← and →.")]),
    html("p", {class: "faint"}, trace.note), html("pre", {class: "removed"}, trace.error));
  drawDiagram();
}

function choose(index) {
  trace = traces[index];
  $("text").replaceChildren(printable(trace.text));
  $("slider").max = end();
  $("steps").replaceChildren(...trace.steps.map((step, number) => {
    const button = html("button", {}, step.rule, " ",
      html("span", {class: "faint"}, Object.values(step.bound).slice(0, 2).map(named).join(" ")));
    button.onclick = () => show(number + 1);
    return html("li", {}, button);
  }));
  show(trace.verbs.length ? end() : 0);
}

$("sentence").append(...traces.map((one) => html("option", {}, `${one.sent_id}: ${one.text.slice(0, 70)} ${one.note}`)));
$("sentence").hidden = traces.length < 2;
$("sentence").onchange = () => choose($("sentence").selectedIndex);
$("slider").oninput = () => show(Number($("slider").value));
$("first").onclick = () => show(0);
$("previous").onclick = () => show(position - 1);
$("next").onclick = () => show(position + 1);
$("last").onclick = () => show(end());
document.onkeydown = (event) => {
  const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (move && !["INPUT", "SELECT"].includes(event.target.tagName)) show(position + move);
};
choose(0);
