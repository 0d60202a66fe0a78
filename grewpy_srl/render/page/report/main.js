// The filters, the list of actors, and the view of one actor or of all.
const EVERYONE = "All actors", SUGGESTIONS = 50;
const MEANINGS = {
  asserted: "The writer says that it happened", claimed: "It happened, on someone else's word",
  denied: "It did not happen", open: "It is future, possible, planned or asked",
};
const searchable = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let filtered = [], ranking = [], filterKey = null, searchNames = null;

function change(edit) {
  edit();
  history.pushState(null, "", `#${state}`);
  draw();
}
const setting = name => event => change(() => state.set(name, event.target.value));
const without = (name, value) => { state = new URLSearchParams([...state].filter(pair => pair[0] !== name || pair[1] !== value)); };

function chooseActor(actor) {
  change(() => actor === NOBODY ? state.delete("actor") : state.set("actor", actors[actor]));
  document.querySelector("main").scrollTop = 0;
}

// A box that suggests a facet's values, the most common first. A value that is entered becomes a chip.
function facetBox(facet, number) {
  let known = null;
  const list = html("datalist", { id: `facet-${number}` });
  const matching = () => {
    known ??= grouped(everyRow, row => facet.names(valueIn(facet.column, row))).map(([name]) => [name, searchable(name)]);
    const typed = searchable(input.value.trim());
    return known.filter(([, plain]) => plain.includes(typed)).sort(([, one], [, other]) => (other === typed) - (one === typed)).map(([name]) => name);
  };
  const suggest = () => list.replaceChildren(...matching().slice(0, SUGGESTIONS).map(value => html("option", { value })));
  const enter = () => {
    const found = matching(), value = found.find(name => name === input.value) ?? found[0];
    if (!input.value.trim()) return;
    if (value === undefined) {
      input.setCustomValidity("No row has this value.");
      input.reportValidity();
    } else {
      input.value = "";
      change(() => { without(facet.key, value); state.append(facet.key, value); });
      suggest();
    }
  };
  const input = html("input", {
    list: list.id, placeholder: "any", autocomplete: "off", onfocus: suggest,
    onkeydown: event => { if (event.key === "Enter") enter(); },
    oninput: event => {
      input.setCustomValidity("");
      // A suggestion that is picked has no type of input, or that of a replacement.
      if ((event.inputType ?? "insertReplacementText") === "insertReplacementText") enter(); else suggest();
    },
  });
  return html("span", {}, html("label", {}, clipped(facet.label, 40), input), list);
}

function drawControls() {
  const hidden = state.getAll("hide");
  for (const box of $("statuses").elements) box.checked = !hidden.includes(box.value);
  if ($("category")) $("category").value = chosenCategory();
  $("chips").replaceChildren(...facets.flatMap(facet => state.getAll(facet.key).map(value => html("button", {
    "aria-label": `Remove the filter ${facet.label}: ${value}`, onclick: () => change(() => without(facet.key, value)),
  }, html("span", { class: "faint" }, `${facet.label}: `), clipped(value, 80), " ×"))));
}

function drawActors() {
  const words = searchable($("search").value).split(/\s+/).filter(Boolean);
  if (words.length) searchNames ??= actors.map(searchable);
  const found = words.length ? ranking.filter(([actor]) => words.every(word => searchNames[actor].includes(word))) : ranking;
  $("actors").replaceChildren(countTable("Actors", found, 40, actor => (
    { title: actors[actor], content: clipped(actors[actor], 70), onclick: () => chooseActor(actor) })));
  markActor();
}

function markActor() {
  for (const line of $("actors").querySelectorAll("tbody tr")) line.classList.toggle("current", line.key === chosenActor());
}

// Who did what to whom. `fixed` is the role that the chosen actor has in these rows, and its name is not repeated.
function deeds(caption, rows, first, fixed, actor) {
  const ends = (role, row) => role === fixed ? [actor] : orNobody(actorsIn(role, row));
  const groups = grouped(rows, row => pairKeys(ends("doer", row), ends("undergoer", row), columns.predicate.codes[row] * SPAN * SPAN));
  return countTable(caption, groups, first, key => {
    const [doer, undergoer] = pairOf(key).map(one => actors[one] ?? ""), predicate = columns.predicate.values[Math.floor(key / SPAN / SPAN)];
    const shown = (role, name) => role !== fixed && clipped(name, 70);
    return {
      title: [doer, predicate, undergoer].filter(Boolean).join(" → ") + (fixed === "recipient" ? `, to ${actors[actor]}` : ""),
      content: [shown("doer", doer), " ", html("b", {}, predicate), " ", shown("undergoer", undergoer)],
    };
  });
}

function drawView() {
  const actor = chosenActor(), name = actors[actor] ?? EVERYONE, isOne = actor !== NOBODY;
  const [did, underwent, received, said] = ["doer", "undergoer", "recipient", "source"].map(role => rowsWhere(filtered, roles[role], own => own.includes(actor)));
  const rows = isOne ? ranking.find(([one]) => one === actor)?.[1] ?? [] : filtered;
  const sides = isOne
    ? [{ label: "did", title: `What ${name} did`, rows: did },
       { label: "done to it", title: `What was done to ${name}`, rows: [...new Set([...underwent, ...received])] }]
    : [{ label: "", title: name, rows }];
  const tables = isOne
    ? [deeds("What it did", did, 6, "doer", actor), deeds("What was done to it", underwent, 6, "undergoer", actor)]
    : [deeds("Who did what to whom", rows.filter(row => actorsIn("doer", row).length && actorsIn("undergoer", row).length), 8),
       countTable("Predicates", grouped(rows, row => [cell("predicate", row)]), 8, title => ({ title }))];
  const sources = countTable("Who says so", grouped(rows, row => orNobody(actorsIn("source", row))), 6, source => (
    { title: `${name}, according to ${actors[source] ?? WRITER}`, content: clipped(actors[source] ?? WRITER, 70) }));
  $("actor").textContent = clipped(name, 200);
  $("totals").replaceChildren(tally(name, rows));
  $("timeline").replaceChildren(...timeline(name, rows, sides));
  $("tables").replaceChildren(...tables);
  $("network").replaceChildren(...network(rows, actor));
  $("words").replaceChildren(sources, ...[
    received.length > 0 && deeds("What it was given or told", received, 6, "recipient", actor),
    said.length > 0 && deeds("What rests on its word", said, 6),
  ].filter(Boolean));
  showSentences(name, rows);
}

function draw() {
  const focused = document.activeElement;
  const key = String([...state].filter(([name]) => !["actor", "unit", "dates"].includes(name)));
  drawControls();
  if (key !== filterKey) {
    [filterKey, filtered] = [key, filteredRows()];
    ranking = grouped(filtered, row => actorsIn("doer", row).concat(actorsIn("undergoer", row), actorsIn("recipient", row)));
    drawActors();
  }
  markActor();
  drawView();
  if (!focused.isConnected) ($(focused.id) ?? $("actor")).focus();
}

function start() {
  const chosen = Object.entries(data.chosen).map(([name, values]) => `${name}: ${values.join(", ")}`);
  const documents = columns.doc.values.filter(Boolean).length, files = data.files.length > 3 ? [`${data.files.length} files`] : data.files;
  $("about").textContent = [...files, documents && `${numeral(documents)} document${documents > 1 ? "s" : ""}`, ...chosen].filter(Boolean).join(" · ");
  $("statuses").append(...statuses.map(status => html("label", { class: status, title: MEANINGS[status] }, html("input", {
    type: "checkbox", value: status,
    onchange: event => change(() => event.target.checked ? without("hide", status) : state.append("hide", status)),
  }), `${status} ${SIGNS[status]}`)));
  filled($("filters"), {}, [facets.map(facetBox), data.categories.some(name => name !== "event") && html("label", {}, "Category",
    menu({ id: "category", onchange: setting("category") }, [...new Set(["event", ...data.categories, "all"])].map(name => [name, name])))]);

  $("everyone").onclick = () => { $("search").value = ""; chooseActor(NOBODY); drawActors(); };
  $("search").oninput = drawActors;
  $("search").onkeydown = event => {
    const first = $("actors").querySelector("tbody button");
    if (event.key === "Enter") first?.click();
    if (event.key === "ArrowDown") { event.preventDefault(); first?.focus(); }
  };
  document.addEventListener("keydown", event => {
    if (event.key === "Escape" && event.target.closest("aside")) openedBy?.focus();
    if (event.key === "/" && !event.target.matches("input:not([type=checkbox])")) { event.preventDefault(); $("search").select(); $("search").focus(); }
  });
  (window.onpopstate = () => { state = new URLSearchParams(location.hash.slice(1)); draw(); })();
}

start();
