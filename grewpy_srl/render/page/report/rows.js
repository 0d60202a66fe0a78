// The table, and what the reader has chosen of it. A row is its number; each column has its values once, and a code a row.
const data = JSON.parse(document.getElementById("data").textContent);
const { actors, columns, roles, statuses } = data;
const valueIn = (column, row) => column.values[column.codes[row]];
const cell = (name, row) => valueIn(columns[name], row);
const actorsIn = (role, row) => valueIn(roles[role], row);
const everyRow = columns.status.codes.map((_, row) => row);
const actorNumbers = new Map(actors.map((name, number) => [name, number]));
const NOBODY = -1, WRITER = "(the writer)";
const orNobody = numbers => numbers.length ? numbers : [NOBODY];

// A facet is a column to filter by. `names` gives what each of its values can be chosen as.
const facets = [
  { key: "predicate", label: "Predicate", column: columns.predicate, names: value => [value] },
  { key: "source", label: "Source", column: roles.source, names: value => orNobody(value).map(one => actors[one] ?? WRITER) },
  ...data.kept.map(column => ({ key: `column:${column.name}`, label: column.name, column, names: value => [value || "(empty)"] })),
];

// All choices stand in the address, so that Back undoes one and a bookmark keeps them.
let state = new URLSearchParams();
const chosenActor = () => actorNumbers.get(state.get("actor")) ?? NOBODY;
const chosenCategory = () => state.get("category") ?? (data.eventsOnly && !state.has("predicate") ? "event" : "all");
const chosenBasis = () => state.get("dates") ?? data.basis;

function filteredRows() {
  const hidden = state.getAll("hide"), category = chosenCategory();
  const tests = [
    [columns.status, value => !hidden.includes(value)],
    [columns.category, value => category === "all" || value === category],
    ...facets.filter(facet => state.has(facet.key)).map(facet => {
      const wanted = new Set(state.getAll(facet.key));
      return [facet.column, value => facet.names(value).some(name => wanted.has(name))];
    }),
  ];
  return tests.reduce((rows, [column, test]) => rowsWhere(rows, column, test), everyRow);
}

function rowsWhere(rows, { values, codes }, test) {
  const passes = values.map(test);
  return rows.filter(row => passes[codes[row]]);
}

// Return each key with its rows, the largest group first. A row may have several keys.
function grouped(rows, keysOf) {
  const groups = new Map();
  for (const row of rows) {
    for (const key of keysOf(row)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [row]);
      else if (group.at(-1) !== row) group.push(row);
    }
  }
  return [...groups].sort((one, other) => other[1].length - one[1].length);
}

// No number on the page mixes statuses: each is the length of one of these lists.
const byStatus = rows => statuses.map(status => [status, rowsWhere(rows, columns.status, value => value === status)]);

// Two actors as one number, which is quicker to group by than a text.
const SPAN = actors.length + 1;
const pairKey = (doer, undergoer) => (doer + 1) * SPAN + undergoer + 1;
const pairOf = key => [Math.floor(key / SPAN) % SPAN - 1, key % SPAN - 1];

function pairKeys(doers, undergoers, offset = 0) {
  const keys = [];
  for (const doer of doers) for (const undergoer of undergoers) keys.push(offset + pairKey(doer, undergoer));
  return keys;
}

// Whose date places a row in time: `event` or `document`.
function datedBy(row, basis) {
  return basis === "either" ? (valueIn(data.dates.event, row) ? "event" : "document") : basis;
}

function monthOf(row, basis) {
  const dates = data.dates[datedBy(row, basis)];
  return dates.months[dates.codes[row]];
}
