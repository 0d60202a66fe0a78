// Rows over time. For an actor, what it did stands above the axis, and what was done to it below.
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const UNITS = {
  month: { index: value => /^\d{4}-\d\d$/.test(value) ? value.slice(0, 4) * 12 + (value.slice(5) - 1) : null,
           name: index => `${MONTHS[index % 12]} ${Math.floor(index / 12)}`, steps: [1, 2, 3, 6, 12] },
  year: { index: value => /^\d{4}/.test(value) ? Number(value.slice(0, 4)) : null, name: String, steps: [1, 2, 5, 10] },
  decade: { index: value => /^\d{3}/.test(value) ? Number(value.slice(0, 3)) : null, name: index => `${index}0s`, steps: [1, 2, 5, 10] },
};
const FEW_PERIODS = 48, MOST_PERIODS = 300, STRAY = 0.04, MOST = 0.6;

// The first and last period to draw. A few stray dates, as of history in the news, must not squeeze the others.
function spanOf(months, unit) {
  const counts = months.map(([value, rows]) => [UNITS[unit].index(value), rows.length]).filter(([index]) => index !== null);
  if (!counts.length) return null;
  counts.sort(([one], [other]) => one - other);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const at = share => { let seen = 0; return counts.find(([, count]) => (seen += count) >= share * total)[0]; };
  const [low, middle, high] = [STRAY, 0.5, 1 - STRAY].map(at), margin = Math.max(0, (FEW_PERIODS - (high - low)) / 4);
  const near = counts.map(([index]) => index).filter(index => index >= low - margin && index <= high + margin);
  const drawn = near.filter(index => near.at(-1) - near[0] <= MOST_PERIODS || Math.abs(index - middle) <= MOST_PERIODS / 2);
  return [drawn[0], drawn.at(-1)];
}

// `sides` has a label, a title and rows for the part above the axis, and perhaps for that below.
function timeline(title, rows, sides) {
  const basis = chosenBasis();
  const months = grouped(rows, row => [monthOf(row, basis)]), units = Object.keys(UNITS);
  // The finest unit that most dates are given in, and that needs few bars.
  const having = test => months.reduce((sum, [value, own]) => sum + (test(value) ? own.length : 0), 0);
  const suits = unit => {
    const span = spanOf(months, unit), isPrecise = having(value => UNITS[unit].index(value) !== null) > MOST * having(Boolean);
    return span && ((isPrecise && span[1] - span[0] <= FEW_PERIODS) || unit === units.at(-1));
  };
  const unit = units.find(name => name === state.get("unit")) ?? units.find(suits) ?? "year";
  const span = spanOf(months, unit), { index, name } = UNITS[unit];
  const placeOf = value => {
    const at = index(value);
    if (at === null) return value ? `Dated, but not to a ${unit}` : "Undated";
    return at < span[0] ? `Before ${name(span[0])}` : at > span[1] ? `After ${name(span[1])}` : at;
  };
  const places = new Map(months.map(([value]) => [value, placeOf(value)]));
  const placed = own => new Map(grouped(own, row => [places.get(monthOf(row, basis))]));
  const asides = [
    ...grouped(rows, row => monthOf(row, basis) ? [`By the ${datedBy(row, basis)}'s date`] : []),
    ...[...placed(rows)].filter(([place]) => typeof place === "string"),
  ];
  const bases = [["either", "the event's date, else the document's"], ["event", "the event's date only"], ["document", "the document's date"]];
  return [
    html("div", { class: "heading" }, html("h3", {}, "Over time"), html("span", {},
      menu({ id: "unit", "aria-label": "Period", onchange: setting("unit") }, units.map(name => [name, `by ${name}`]), unit), " ",
      menu({ id: "dates", "aria-label": "Whose date", onchange: setting("dates") }, bases, basis))),
    span ? chart(sides.map(side => ({ ...side, periods: placed(side.rows) })), span, UNITS[unit]) : nothing(`No row has a ${unit}.`),
    html("div", { class: "asides" }, asides.map(([label, own]) => html("span", {}, `${label}: `, tally(`${title}, ${label[0].toLowerCase()}${label.slice(1)}`, own)))),
  ];
}

function chart(sides, [first, last], { name, steps }) {
  const periods = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  const highest = Math.max(1, ...sides.flatMap(side => periods.map(period => side.periods.get(period)?.length ?? 0)));
  const every = steps.find(step => periods.length / step <= ($("timeline").clientWidth - 70) / 44) ?? steps.at(-1);
  // A month's tick has the year only where that changes. The other units' names have no space.
  const tick = period => period % 12 && period - every >= first ? name(period).split(" ")[0] : name(period).replace(/ \d\d/, " ’");
  const kindOf = side => side === sides[0] ? "bar" : "bar below";
  const bar = (side, period) => {
    const rows = side.periods.get(period), attributes = { class: kindOf(side) };
    if (!rows) return html("div", attributes);
    const title = `${side.title}, ${name(period)}`, parts = byStatus(rows).filter(([, own]) => own.length);
    const label = `${title}: ${parts.map(([status, own]) => `${numeral(own.length)} ${status}`).join(", ")}`;
    return html("button", { ...attributes, title: label, "aria-label": label, onclick: opening(title, rows) },
      parts.map(([status, own]) => html("i", { class: status, style: `height: ${100 * own.length / highest}%` })));
  };
  const column = (kind, [above, below], text) => html("div", { class: kind }, above, html("div", { class: "tick" }, text), below);
  return withArrows(html("div", { class: "chart", style: `--height: ${sides.length > 1 ? 56 : 100}px` },
    column("scale", sides.map(side => html("div", { class: kindOf(side) }, html("span", {}, side.label), html("span", {}, numeral(highest))))),
    periods.map(period => column("period", sides.map(side => bar(side, period)), period % every === 0 && tick(period)))),
  ".period", ["ArrowUp", "ArrowDown"], ["ArrowLeft", "ArrowRight"]);
}
