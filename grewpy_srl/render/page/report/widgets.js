// The parts that the page is built of. Users' text enters it only as text nodes and as attributes' values.
const $ = id => document.getElementById(id);
const SIGNS = { asserted: "✓", claimed: "“ ”", denied: "✕", open: "?" };
const numeral = new Intl.NumberFormat("en").format;
const clipped = (text, length) => text.length > length ? `${text.slice(0, length - 1)}…` : text;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const nothing = text => html("p", { class: "faint" }, text);

function menu(attributes, options, chosen) {
  return html("select", attributes, options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)));
}

function number(title, status, rows, withWord) {
  const text = `${numeral(rows.length)} ${status}`;
  return rows.length > 0 && html("button", {
    class: `number ${status}`, "aria-label": `${title}: ${text}`, title: text, onclick: opening(`${title}: ${status}`, rows),
  }, withWord ? text : numeral(rows.length));
}

// "12 asserted  3 claimed", of which each leads to its sentences.
const tally = (title, rows) => html("span", {}, byStatus(rows).map(([status, own]) => [number(title, status, own, true), " "]));

// Append items a batch at a time, with a button for the next batch.
function batched(list, items, first, draw) {
  let shown = 0;
  const add = count => {
    const added = items.slice(shown, shown += count).map(draw);
    list.append(...added);
    more.hidden = shown >= items.length;
    return added[0];
  };
  const more = html("button", { class: "more", onclick: () => focusOn(add(Math.max(25, shown))) }, "Show more");
  add(first);
  return more;
}

function focusOn(element) {
  const target = element.querySelector("button") ?? element;
  if (target === element) element.tabIndex = -1;
  target.focus();
}

// A line for each group, and a column for each status. `describe` gives a key's title, its content and its action.
function countTable(caption, groups, first, describe) {
  const body = html("tbody");
  const more = batched(body, groups, first, ([key, rows]) => {
    const { title, content = title, onclick = opening(title, rows) } = describe(key);
    const line = html("tr", {},
      html("th", { scope: "row" }, html("button", { onclick, tabindex: -1 }, content)),
      byStatus(rows).map(([status, own]) => html("td", {}, number(title, status, own))));
    for (const button of line.querySelectorAll("button")) button.tabIndex = -1;
    return Object.assign(line, { key });
  });
  const head = html("thead", {}, html("tr", {},
    html("th", { scope: "col" }, html("h3", {}, caption)),
    statuses.map(status => html("th", { scope: "col", class: status, "aria-label": status }, html("abbr", { title: status }, SIGNS[status])))));
  return html("div", {}, withArrows(html("table", {}, head, body), "tr"), groups.length ? more : nothing("Nothing."));
}

// Make a group of buttons one stop for Tab. The arrows move within and among its lines, which `line` selects.
function withArrows(group, line, across = ["ArrowLeft", "ArrowRight"], along = ["ArrowUp", "ArrowDown"]) {
  const within = element => [...element.querySelectorAll("button, [role=button]")];
  const rest = on => within(group).forEach(one => { one.tabIndex = one === on ? 0 : -1; });
  rest(within(group)[0]);
  group.addEventListener("keydown", event => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const lines = [...group.querySelectorAll(line)].map(within).filter(buttons => buttons.length);
    const at = lines.findIndex(buttons => buttons.includes(event.target)), place = lines[at]?.indexOf(event.target);
    const inLine = buttons => buttons?.[Math.min(place, buttons.length - 1)];
    const moves = {
      [across[0]]: lines[at]?.[place - 1], [across[1]]: lines[at]?.[place + 1],
      [along[0]]: inLine(lines[at - 1]), [along[1]]: inLine(lines[at + 1]), Home: inLine(lines[0]), End: inLine(lines.at(-1)),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    if (moves[event.key]) {
      rest(moves[event.key]);
      moves[event.key].focus();
    }
  });
  return group;
}
