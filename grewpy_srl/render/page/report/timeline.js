// Rows over time. For an actor, what it did stands above the axis, and what was done to it below.
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const UNITS = {
  month: { index: value => /^\d{4}-\d\d$/.test(value) ? value.slice(0, 4) * 12 + (value.slice(5) - 1) : null,
           name: index => `${MONTHS[index % 12]} ${Math.floor(index / 12)}`, steps: [1, 2, 3, 6, 12] },
  year: { index: value => /^\d{4}/.test(value) ? Number(value.slice(0, 4)) : null, name: String, steps: [1, 2, 5, 10] },
};
const FEW_PERIODS = 48, MOST_PERIODS = 300, STRAY = 0.04;

// The first and last period to draw. A few stray dates, as of history in the news, must not squeeze the others.
function spanOf(months, unit) {
  const counts = months.map(([value, rows]) => [UNITS[unit].index(value), rows.length]).filter(([index]) => index !== null);
  if (!counts.length) return null;
  counts.sort(([one], [other]) => one - other);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const at = share => { let seen = 0; return counts.find(([, count]) => (seen += count) >= share * total)[0]; };
  const [low, high] = [at(STRAY), at(1 - STRAY)], margin = Math.max(0, (FEW_PERIODS - (high - low)) / 4);
  const near = counts.map(([index]) => index).filter(index => index >= low - margin && index <= high + margin);
  const first = Math.max(near[0], Math.min(at(0.5) - MOST_PERIODS / 2, near.at(-1) - MOST_PERIODS));
  return [first, Math.min(near.at(-1), first + MOST_PERIODS)];
}

// `sides` has a label, a title and rows for the part above the axis, and perhaps for that below.
function timeline(title, rows, sides) {
  const basis = chosenBasis(), monthsOf = own => grouped(own, row => [monthOf(row, basis)]);
  const months = monthsOf(rows), inMonths = spanOf(months, "month");
  const unit = Object.keys(UNITS).find(name => name === state.get("unit")) ?? (inMonths && inMonths[1] - inMonths[0] <= FEW_PERIODS ? "month" : "year");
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
      menu({ id: "unit", "aria-label": "Period", onchange: setting("unit") }, [["month", "by month"], ["year", "by year"]], unit), " ",
      menu({ id: "dates", "aria-label": "Whose date", onchange: setting("dates") }, bases, basis))),
    span ? chart(sides.map(side => ({ ...side, periods: placed(side.rows) })), span, UNITS[unit]) : nothing(`No row has a ${unit}.`),
    html("div", { class: "asides" }, asides.map(([label, own]) => html("span", {}, `${label}: `, tally(`${title}, ${label[0].toLowerCase()}${label.slice(1)}`, own)))),
  ];
}

function chart(sides, [first, last], { name, steps }) {
  const periods = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  const highest = Math.max(1, ...sides.flatMap(side => periods.map(period => side.periods.get(period)?.length ?? 0)));
  const every = steps.find(step => periods.length / step <= ($("timeline").clientWidth - 70) / 44) ?? steps.at(-1);
  // A month's tick has the year only where that changes.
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
