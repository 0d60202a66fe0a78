// The strongest ties, from doer to undergoer. Actors stand down the two sides of an ellipse, so that no names overlap.
const MOST_ACTORS = 18, MOST_TIES = 40, LINE = 30;

function network(rows, centre) {
  const ties = grouped(rows, row => pairKeys(actorsIn("doer", row), actorsIn("undergoer", row)).filter(key => {
    const [doer, undergoer] = pairOf(key);
    return doer !== undergoer && (centre === NOBODY || doer === centre || undergoer === centre);
  }));
  const members = new Set(), drawn = [];
  for (const [key, own] of ties) {
    const ends = pairOf(key), added = ends.filter(end => end !== centre && !members.has(end));
    if (drawn.length === MOST_TIES) break;
    if (members.size + added.length > MOST_ACTORS) continue;
    added.forEach(end => members.add(end));
    drawn.push([ends, own]);
  }
  const part = drawn.length < ties.length ? `The strongest ties. Filter to see others. ` : "";
  const heading = html("div", { class: "heading" }, html("h3", {}, "Network"), html("span", { class: "key" }, `${part}Arrows run from doer to undergoer.`));
  if (!drawn.length) return [heading, nothing("No row has both a doer and an undergoer.")];

  const width = Math.max(480, $("network").clientWidth), height = Math.max(3, Math.ceil(members.size / 2)) * LINE + 30;
  const places = ringPlaces([...members], width, height).set(centre, { x: width / 2, y: height / 2, side: 0 });
  const edges = drawn.flatMap(([ends, own]) => byStatus(own).filter(([, some]) => some.length).map((part, lane) => [ends, ...part, lane]));
  const heaviest = Math.max(4, ...edges.map(([, , own]) => own.length));
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Network" },
    svg("g", {}, edges.map(([ends, status, own, lane]) => edge(ends, ends.map(end => places.get(end)), status, own, lane, heaviest))),
    svg("g", {}, [...places].filter(([actor]) => actor !== NOBODY).map(([actor, place]) => node(actor, place, width))));
  picture.addEventListener("keydown", event => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click"));
  });
  return [heading, withArrows(picture, "svg > g")];
}

// The actors with the strongest ties come first, and get the middle of each side.
function ringPlaces(members, width, height) {
  const places = new Map();
  for (const side of [-1, 1]) {
    const own = members.filter((_, rank) => rank % 2 === (side + 1) / 2)
      .reduce((line, actor, rank) => rank % 2 ? [...line, actor] : [actor, ...line], []);
    own.forEach((actor, rank) => {
      const level = own.length > 1 ? 2 * rank / (own.length - 1) - 1 : 0;
      places.set(actor, { x: width / 2 + side * width * 0.28 * Math.sqrt(1 - 0.7 * level ** 2), y: height / 2 + level * (height / 2 - 18), side });
    });
  }
  return places;
}

function node(actor, { x, y, side }, width) {
  const room = Math.floor(((side ? width / 2 - Math.abs(x - width / 2) : width / 3) - 14) / 7);
  return svg("g", { class: side ? "node" : "node centre", role: "button", "aria-label": actors[actor], onclick: () => chooseActor(actor) },
    svg("title", {}, actors[actor]),
    svg("circle", { cx: x, cy: y, r: side ? 4.5 : 7 }),
    svg("text", { x: x + side * 10, y: side ? y + 4.5 : y - 30, "text-anchor": ["end", "middle", "start"][side + 1] }, clipped(actors[actor], room)));
}

// Each status of a tie has a lane of its own, and the two directions bend apart.
function edge([doer, undergoer], [from, to], status, rows, lane, heaviest) {
  const length = Math.hypot(to.x - from.x, to.y - from.y), bend = (9 + 15 * lane) / length;
  const inward = from.side === to.side ? -from.side * (20 + length / 3) : 0;
  const middle = { x: (from.x + to.x) / 2 + (to.y - from.y) * bend + inward, y: (from.y + to.y) / 2 - (to.x - from.x) * bend };
  const short = (end, by) => {
    const share = by / Math.hypot(middle.x - end.x, middle.y - end.y);
    return { x: end.x + (middle.x - end.x) * share, y: end.y + (middle.y - end.y) * share };
  };
  const thickness = 0.6 + 3.6 * rows.length / heaviest, gap = end => end.side ? 8 : 24;
  const start = short(from, gap(from)), tip = short(to, gap(to)), base = short(to, gap(to) + 7 + thickness);
  const [wingX, wingY] = [(tip.y - base.y) * 0.42, (base.x - tip.x) * 0.42];
  const d = `M${start.x},${start.y} Q${middle.x},${middle.y} ${base.x},${base.y}`;
  const title = `${actors[doer]} → ${actors[undergoer]}`, label = `${title}: ${numeral(rows.length)} ${status}`;
  const predicates = grouped(rows, row => [cell("predicate", row)]).slice(0, 6).map(([predicate]) => predicate).join(", ");
  return svg("g", { class: `edge ${status}`, role: "button", "aria-label": label, onclick: opening(`${title}: ${status}`, rows) },
    svg("title", {}, `${label} (${predicates})`),
    svg("path", { class: "reach", d }),
    svg("path", { class: "line", d, "stroke-width": thickness }),
    svg("path", { class: "tip", d: `M${tip.x},${tip.y} L${base.x + wingX},${base.y + wingY} L${base.x - wingX},${base.y - wingY}Z` }));
}
