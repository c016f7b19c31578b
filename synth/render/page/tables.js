const PAGE_ROWS = 300;
const MAX_SUGGESTIONS = 200;

function plainTable([header, ...rows]) {
  if (!rows.length) return null;
  const head = make("thead", {}, make("tr", {}, header.map((name) => make("th", {}, name))));
  return make("div", { class: "scroll" }, make("table", { class: "rows" }, head, make("tbody", {}, rows.map((row) => bodyRow(row)))));
}

// Text that is a whole cell of the column keeps only that cell, and the wildcards that cover it. Other text keeps
// the cells that contain it, or that it fits if `*` stands for anything and `?` for one character.
function matcher(typed, cells) {
  const plain = (text) => shown(text).trim().replace(/\s+/g, " ").toLowerCase();
  const wanted = plain(/^(''|"")$/.test(typed.trim()) ? "" : typed);
  if (!typed.trim()) return () => true;
  const whole = cells.find((cell) => shown(cell) === typed.trim()) ?? cells.find((cell) => plain(cell) === wanted);
  const covers = (cell, text) =>
    cell === "*" || (cell.length === text.length && [...cell].every((letter, at) => letter === "?" || letter === text[at]));
  if (whole !== undefined) return (cell) => cell === whole || covers(cell, whole);
  const source = wanted.replace(/[^\w\s]/g, (mark) => ({ "*": ".*", "?": "." })[mark] ?? `\\${mark}`);
  const pattern = new RegExp(`^${source}$`);
  return (cell) => plain(cell).includes(wanted) || pattern.test(cell.toLowerCase()) || covers(cell.toLowerCase(), wanted);
}

function filtered(rows, texts) {
  const tests = texts.map((text, at) => matcher(text, text ? [...new Set(rows.map((row) => row[at]))] : []));
  return rows.filter((row) => tests.every((test, at) => test(row[at])));
}

// One row for each value of the other columns. Its last cell lists, for each move, the values at `at` that get it.
function gathered(rows, at, name) {
  const groups = Map.groupBy(rows, (row) => JSON.stringify(row.slice(0, -1).toSpliced(at, 1)));
  const line = ([move, alike]) => `${shown(move)} for ${name} ${alike.map((row) => shown(row[at])).join(", ")}`;
  const lines = (group) => [...Map.groupBy(group, (row) => row.at(-1))].map(line).sort().join("\n");
  return [...groups.values()].map((group) => [...group[0].slice(0, -1), lines(group)]);
}

// A row with a route leads to that play, and Back leads to its table again.
function playable(table, cells, route) {
  function onclick() {
    const link = new URLSearchParams(address);
    link.set("at", "play");
    link.set("play", table.part);
    for (const side of "ab") link.delete(`${side}.${table.part}`);
    for (const cell of route) link.append(`a.${table.part}`, cell);
    remember("diff", "diff", [table.name]);
    location.hash = link;
  }
  return route ? bodyRow([make("button", { class: "more" }, "Play"), ...cells], { class: "playable", onclick }) : bodyRow(["", ...cells]);
}

function filterableTable(table, section) {
  let limit = PAGE_ROWS;
  const key = `${section}.${table.name}`, routes = table.routes && new Map(table.rows.map((row, at) => [row, table.routes[at]]));
  const [grouping = table.header[table.gather], merging, ...typed] = address.getAll(key);
  function restart() {
    remember(section, key, [gather.value, merge.checked ? "merged" : "", ...filters.map(([input]) => input.value)]);
    limit = PAGE_ROWS;
    update();
  }
  const filters = table.header.map((name, at) => field(
    { size: 1, placeholder: "filter", value: typed[at] ?? "", "aria-label": `Filter ${name}`, oninput: restart },
    [...new Set(table.rows.map((row) => shown(row[at])))].slice(0, MAX_SUGGESTIONS)));
  const heads = table.header.map((name, at) => make("th", {}, name.split(/(?<=_)/).flatMap((piece) => [piece, make("wbr")]), filters[at]));
  const merge = make("input", { type: "checkbox", onchange: restart });
  merge.checked = Boolean(merging && table.merged);
  const seen = "gather" in table ? table.header.slice(0, -1) : [];
  const gather = make("select", { onchange: restart }, ["", ...seen].map((value) => make("option", { value }, value || "(no column)")));
  gather.selectedIndex = seen.indexOf(grouping) + 1;
  const body = make("tbody");
  const count = make("p", { class: "note count", role: "status" });
  const more = make("button", { class: "more", onclick: () => { limit *= 4; update(); } }, "Show more");
  function update() {
    const at = gather.selectedIndex - 1;
    merge.disabled = at >= 0;
    heads.forEach((head, column) => { head.hidden = column === at; });
    const all = at >= 0 ? gathered(table.rows, at, table.header[at]) : merge.checked ? table.merged : table.rows;
    const rows = filtered(all, filters.map(([input], column) => (column === at ? "" : input.value)));
    const cells = (row) => row.filter((_, column) => column !== at).map(shown);
    body.replaceChildren(...rows.slice(0, limit).map((row) => (routes ? playable(table, cells(row), routes.get(row)) : bodyRow(cells(row)))));
    const matching = rows.length < all.length ? ` The filters leave out ${number(all.length - rows.length)}.` : "";
    count.textContent = `Showing ${number(body.children.length)} of ${number(rows.length)} ${at < 0 ? "rows" : "groups"}.${matching}`;
    more.hidden = rows.length <= limit;
  }
  update();
  const head = make("thead", {}, make("tr", {}, routes && make("th"), heads));
  return make("div", {},
    make("div", { class: "options" },
      seen.length > 1 ? make("label", {}, "Group the rows, listing together every ", gather) : null,
      table.merged ? make("label", {}, merge, " Merge rows: * is any value, and ? is any one play") : null),
    make("div", { class: "scroll" }, make("table", { class: "rows moves" }, head, body)), count, more);
}

function tablesSection(id, title, words, tables, first) {
  const filtering = "A filter takes a whole value, such as (empty), a part of one, or a pattern with * for anything and ? for one character.";
  return tables.length ? section(id, title, make("p", {}, words), note(filtering), tabs(id, tables, filterableTable, first)) : null;
}
