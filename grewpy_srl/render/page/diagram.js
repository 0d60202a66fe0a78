"use strict";
// Every string reaches the page as a text node, with control characters spelled out.
const printable = (text) => String(text).replace(
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
  (c) => c < "\u0100" ? "\\x" + c.charCodeAt(0).toString(16).padStart(2, "0") : "\\u" + c.charCodeAt(0).toString(16));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) element.append(child instanceof Node ? child : printable(child));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const LINE = 18, LEVEL = 9;
const ruler = document.createElement("canvas").getContext("2d");

function widest(texts, size) {
  ruler.font = `600 ${size}px system-ui, sans-serif`;
  return texts.reduce((most, text) => Math.max(most, ruler.measureText(printable(text)).width), 0);
}

// The arcs from one node share an upright line, one level outside those of the shorter fans that it meets.
function levels(arcs, row) {
  const spans = new Map(), level = new Map(), height = [];
  for (const arc of arcs) {
    const rows = [row.get(arc.source), row.get(arc.target), ...(spans.get(arc.source) ?? [])];
    spans.set(arc.source, [Math.min(...rows), Math.max(...rows)]);
  }
  for (const [source, [first, last]] of [...spans].sort(([, a], [, b]) => a[1] - a[0] - (b[1] - b[0]))) {
    level.set(source, 1 + height.slice(first, last + 1).reduce((most, own) => Math.max(most, own), 0));
    for (let at = first; at <= last; at++) height[at] = level.get(source);
  }
  return level;
}

// A graph drawn down the page, so that any length fits. An arc ends in a line of its own, with its label, on the left
// of the nodes or, if it is `right`, on their right. A node has an `id`, a `form`, a `tag`, and the `names` it is bound to.
function diagram(nodes, arcs) {
  const row = new Map(nodes.map((node, index) => [node.id, index]));
  const sides = [false, true].map((right) => {
    const own = arcs.filter((arc) => Boolean(arc.right) === right), level = levels(own, row), entering = nodes.map(() => []);
    for (const arc of own) entering[row.get(arc.target)].push(arc);
    const labels = widest(own.map((arc) => arc.label), 11.5) + 10;
    return {own, level, entering, labels, width: labels + 6 + LEVEL * Math.max(0, ...level.values())};
  });
  const form = (node) => node.form.length > 32 ? node.form.slice(0, 31) + "…" : node.form;
  const note = (node) => node.names.length ? node.names.join(", ") : node.tag;
  const left = sides[0].width, forms = left + widest(nodes.map((node) => node.id), 11.5) + 10;
  const notes = forms + widest(nodes.map(form), 13.5) + 8, right = notes + widest(nodes.map(note), 11.5) + 4;
  const tops = [0];
  nodes.forEach((_, index) =>
    tops.push(tops[index] + LINE * Math.max(1, ...sides.map((side) => side.entering[index].length))));
  const width = right + sides[1].width, height = tops.at(-1);
  const picture = svg("svg", {width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Graph"});
  nodes.forEach((node, index) => {
    const y = tops[index] + LINE / 2, size = {width: right - left, height: tops[index + 1] - tops[index] - 2};
    picture.append(
      svg("rect", {x: left, y: tops[index] + 1, ...size, rx: 3, class: node.names.length ? "bound" : ""}),
      svg("text", {x: left + 4, y, class: "faint"}, node.id),
      svg("text", {x: forms, y, class: node.deleted ? "form deleted" : "form"}, form(node)),
      svg("text", {x: notes, y, class: node.names.length ? "" : "faint"}, note(node)));
  });
  sides.forEach(({own, level, entering, labels}, isRight) => {
    const [edge, out] = isRight ? [right, 1] : [left, -1], tip = edge + out * labels;
    for (const arc of own.toSorted((a, b) => Boolean(a.kind) - Boolean(b.kind))) {
      const target = row.get(arc.target), trunk = tip + out * (4 + LEVEL * level.get(arc.source));
      const from = tops[row.get(arc.source)] + LINE - 3, to = tops[target] + LINE * (entering[target].indexOf(arc) + .5);
      picture.append(svg("g", {class: `arc ${arc.kind ?? ""}`},
        svg("path", {d: `M${edge},${from} H${trunk} V${to} H${tip}`}),
        svg("path", {class: "tip", d: `M${tip},${to} l${out * 5},-2.5 v5 z`}),
        svg("text", {x: tip - out * 3, y: to - 1, "text-anchor": isRight ? "end" : "start"}, arc.label)));
    }
  });
  return picture;
}
