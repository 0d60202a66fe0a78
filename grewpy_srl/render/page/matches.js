const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const PAGE = 50, AROUND = 20, MOST_VALUES = 500;
const all = data.sentences.flatMap((sentence) => sentence.matches.map((match) => ({sentence, ...match})));
// Only one page of the list, and one tree, are ever in the document.
let shown = all, position = 0, first = null;

const valueText = (value) => value ?? "(absent)";
const namesOf = (match, id) => match.nodes.filter((node) => node[1] === id).map(([name]) => name);

// The words around a match. Those that have a name are marked, and their phrases are underlined.
function marked(match) {
  const {words} = match.sentence, spans = match.nodes.map((node) => node[2]).filter(Boolean);
  const places = match.nodes.map(([, id]) => words.findIndex((word) => word[0] === id));
  const isNear = (index) => (places.length ? places : [0]).some((place) => Math.abs(place - index) <= AROUND);
  const inPhrase = (from, to) => spans.some(([start, end]) => start <= from && to <= end);
  const underlined = (is, part) => is ? html("span", {class: "phrase"}, part) : part;
  return words.map(([id, form], index) => {
    if (!isNear(index)) return index === 0 || isNear(index - 1) ? "… " : [];
    const names = namesOf(match, id), word = names.length ? html("mark", {}, form, html("sub", {}, names.join(","))) : form;
    return [underlined(inPhrase(+id, +id), word), underlined(inPhrase(+id, +id + 1), " ")];
  });
}

// The tree's arcs go on the left. The roles of the matched words, and any other edges of the match, go on the right.
function drawn(match) {
  const {words, tree, roles} = match.sentence, matched = new Set(match.arcs.map(String)), inTree = new Set(tree.map(String));
  const own = roles.filter(([verb]) => match.nodes.some((node) => node[3] === verb)).map(([, ...arc]) => arc);
  const arcs = new Map([...tree, ...own, ...match.arcs].map((arc) => [String(arc), arc]));
  return diagram(
    [["0", "ROOT", ""], ...words].map(([id, form, tag]) => ({id, form, tag, names: namesOf(match, id)})),
    [...arcs].map(([key, [source, label, target]]) => (
      {source, label, target, right: !inTree.has(key), kind: matched.has(key) ? "matched" : inTree.has(key) ? "" : "role"})));
}

function details(match) {
  const {sentence} = match;
  const features = (node) => sentence.features[node].map(([name, value]) => [html("span", {class: "faint"}, ` ${name}=`), value]);
  return [
    html("p", {class: "faint"}, `${sentence.file} · ${sentence.id}`),
    match.nodes.map(([name, , , node]) => html("p", {}, html("b", {class: "role"}, name), features(node))),
    drawn(match),
  ];
}

function entry(match, index) {
  const values = data.keys.map((key, place) => `${key}: ${valueText(match.keys[place])} · `);
  const button = html("button", {}, marked(match), html("small", {class: "faint"}, values, match.sentence.id));
  button.onclick = () => choose(index);
  return button;
}

function choose(index) {
  position = Math.max(0, Math.min(index, shown.length - 1));
  const start = position - position % PAGE, end = Math.min(start + PAGE, shown.length), list = $("matches");
  if (start !== first) list.replaceChildren(...shown.slice(start, end).map((match, place) => entry(match, start + place)));
  first = start;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[position - start]?.setAttribute("aria-current", "true");
  list.children[position - start]?.scrollIntoView({block: "nearest"});
  $("details").replaceChildren(html("div", {}, shown.length ? details(shown[position]) : "No matches."));
  $("details").scrollTop = 0;
  $("details").querySelector(".bound")?.scrollIntoView({block: "nearest"});
  $("caption").textContent = shown.length ? `${start + 1}–${end} of ${shown.length.toLocaleString("en")}` : "0 of 0";
  $("previous").disabled = start === 0;
  $("next").disabled = end === shown.length;
}

// A menu of a key's values, the most frequent first.
function menu(key, place) {
  const counts = new Map();
  for (const {keys} of all) counts.set(keys[place], (counts.get(keys[place]) ?? 0) + 1);
  const values = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_VALUES);
  const select = html("select", {"aria-label": key},
    html("option", {}, `${key}: all`), values.map(([value, count]) => html("option", {}, `${valueText(value)} (${count})`)));
  select.onchange = narrow;
  $("keys").append(select);
  return (match) => select.selectedIndex === 0 || match.keys[place] === values[select.selectedIndex - 1][0];
}

function narrow() {
  const wanted = $("filter").value.trim().toLowerCase();
  const has = (sentence) => (sentence.searched ??= `${sentence.text}\n${sentence.id}`.toLowerCase()).includes(wanted);
  shown = all.filter((match) => has(match.sentence) && tests.every((test) => test(match)));
  first = null;
  choose(0);
}

const tests = data.keys.map(menu);
fill($("request"), {}, [data.request.trim()]);
fill($("summary"), {}, [data.summary]);
$("filter").oninput = narrow;
$("previous").onclick = () => choose(first - PAGE);
$("next").onclick = () => choose(first + PAGE);
document.onkeydown = (event) => {
  const step = {ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE}[event.key];
  if (!step || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  choose(position + step);
};
choose(0);
