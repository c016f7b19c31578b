const MAX_CHIPS = 20;
const MAX_SPOTS_IN_CELL = 6;
const MAX_GRID_CELLS = 20000;

// A side is one strategy. It has the `ends` of its plays, or of `some`, and can `follow` the choices that are wanted.
// That gives steps, each with its `story`, and then an `ask` and what was `chosen`, or else whether the team `won`.
function treeSide({ nodes, lines, plays, sampled }) {
  function survey(node, path) {
    node.path = path;
    node.story = node.story.map((line) => lines[line]);
    node.next &&= new Map(node.next.map(([cell, at]) => [cell, nodes[at]]));
    node.ends = node.next ? [...node.next].flatMap(([cell, child]) => survey(child, [...path, cell])) : [node];
    return node.ends;
  }
  // Where a choice is not on offer, a full tree takes the option in the same place as `before` had, and a sample
  // takes the play that keeps the most of the rest.
  function follow(wanted, before = []) {
    const steps = [];
    let node = nodes[0];
    for (; node.next; node = node.next.get(steps.at(-1).chosen)) {
      const depth = steps.length, cells = [...node.next.keys()], old = before[depth];
      const kept = (end) => end.path.filter((cell, at) => cell === wanted[at]).length;
      const closest = () => node.ends.reduce((one, other) => (kept(other) > kept(one) ? other : one)).path[depth];
      const instead = () => (sampled ? closest() : cells[old?.cells?.indexOf(old.chosen)] ?? cells[0]);
      steps.push({ ...node, cells, sampled, chosen: node.next.has(wanted[depth]) ? wanted[depth] : instead() });
    }
    return [...steps, node];
  }
  return { follow, ends: survey(nodes[0], []), root: nodes[0], plays, sampled, some: sampled };
}

const pathOf = (steps) => steps.slice(0, -1).map((step) => step.chosen);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Whether the two sides tell different stories of a play.
function differs([a, b], end) {
  const told = (side) => side.follow(end.path).flatMap((step) => step.story.map(([text]) => text));
  return Boolean(b) && !same(told(a), told(b));
}

function grid(sides, of, select) {
  const [{ root, ends, some, plays }, other] = sides;
  const facts = ends.find((end) => end.won)?.facts ?? {};
  const fact = Object.keys(facts).find((name) => typeof facts[name] === "number");
  const score = (end) => (!end.won ? -1 : fact ? end.facts[fact] : 0);
  const spots = new Map();
  function spot(end) {
    const text = !end.won ? "✗" : fact ? String(score(end)) : "✓";
    const apart = differs(sides, end), style = `${end.won ? `level-${Math.min(score(end), 3)}` : "lost"}${apart ? " apart" : ""}`;
    const title = `${end.path.join(", ")}: ${!end.won ? "lost" : fact ? `${text} ${spoken(fact)}` : "won"}${apart ? ", and B differs" : ""}`;
    const button = make("button", { class: `spot ${style}`, title, "aria-label": title, onclick: () => select(end.path) }, text);
    spots.set(JSON.stringify(end.path), button);
    return button;
  }
  function cell(node) {
    if (!node) return make("td");
    // A play in which the sides part comes after a loss, and before any other win.
    const rank = (end) => (end.won && differs(sides, end) ? -0.5 : score(end));
    const worst = () => node.ends.reduce((one, next) => (rank(next) < rank(one) ? next : one));
    return make("td", {}, make("div", { class: "cell" }, (node.ends.length > MAX_SPOTS_IN_CELL ? [worst()] : node.ends).map(spot)));
  }

  const rows = [...(root?.next ?? [])];
  const across = rows[0]?.[1].ask;
  const columns = [...new Set(rows.flatMap(([, row]) => [...(row.next?.keys() ?? [])]))];
  let body, caption = `Each square is one play${other ? " of A's" : ""}. ${fact ? `It shows the ${spoken(fact)} at the end` : "✓ marks a win"}`;
  caption += ends.every((end) => end.won) ? "." : ", and ✗ marks a loss.";
  if (other) caption += " An orange bar marks a play that B plays differently.";
  if (across && !some && rows.every(([, row]) => row.ask === across) && rows.length * columns.length <= MAX_GRID_CELLS) {
    const cells = rows.flatMap(([, row]) => [...row.next.values()]);
    const further = cells.find((node) => node.ask)?.ask;
    const crowded = cells.some((node) => node.ends.length > MAX_SPOTS_IN_CELL);
    caption += ` Down: ${root.ask}. Across: ${across}.`;
    if (further) caption += crowded ? " A cell with many plays shows its worst." : ` Within a cell: ${further}.`;
    body = make("table", { class: "grid" },
      make("thead", {}, make("tr", {}, make("th"), columns.map((name) => make("th", {}, make("span", {}, shown(name)))))),
      make("tbody", {}, rows.map(([name, row]) => make("tr", {}, make("th", {}, shown(name)), columns.map((column) => cell(row.next.get(column)))))));
  } else {
    if (some) caption += ` These are ${number(ends.length)} of the ${plays} plays.`;
    body = make("div", { class: "flow" }, ends.map(spot));
  }
  const title = fact ? spoken(fact).replace(/^./, (letter) => letter.toUpperCase()) : "Plays";
  const mark = roving(body, [...spots.values()]);
  const help = note(`${caption} Choose one to see it played: click, or use the arrow keys and Enter.`);
  const element = section("grid", title + of, help, make("div", { class: "scroll" }, body));
  return { element, mark: (path) => mark(spots.get(JSON.stringify(path))) };
}

function storyLine([text, row]) {
  const words = text.split(/\b(Red)\b/).map((word) => (word === "Red" ? make("span", { class: word }, word) : word));
  return make("div", { class: row ? "line move" : "line" }, words, row ? make("small", {}, row) : null);
}

function ending({ won, fault, endless }) {
  const text = !won ? `${fault} The team loses.` : endless ? "The team has not run out." : "The team wins.";
  return make("p", { class: won ? "end" : "end loses" }, text);
}

// A drop-down would take "11" for two steps through the values that start with 1, so many values get a field.
function typedChooser({ ask, cells, chosen, sampled }, choose) {
  const offer = `one of ${number(cells.length)}${sampled ? " in the sample" : ""}`;
  const status = make("span", { class: "ask offer", role: "status" }, offer);
  const refusal = (typed) => `“${typed.slice(0, 40)}” is not ${sampled ? "in the sample" : "on offer"}, so ${shown(chosen)} stays.`;
  function oninput() {
    const typed = input.value.trim(), alike = (cell) => shown(cell).toLowerCase() === typed.toLowerCase();
    const cell = cells.find((each) => shown(each) === typed) ?? cells.find(alike);
    const fitting = cells.filter((each) => shown(each).toLowerCase().includes(typed.toLowerCase())).length;
    input.setAttribute("aria-invalid", !fitting);
    if (cell !== undefined || !typed) status.textContent = offer;
    else status.textContent = fitting ? `That is part of ${counted(fitting, "value")}. Type or pick a whole one.` : refusal(typed);
    if (cell !== undefined) choose(chosen = cell);
  }
  // A browser suggests only the values that fit the text, so the field is empty while it waits for some.
  const onfocus = () => Object.assign(input, { placeholder: shown(chosen), value: "" });
  function onblur() {
    if (status.textContent !== offer) status.textContent = refusal(input.value.trim());
    input.value = shown(chosen);
    input.removeAttribute("aria-invalid");
  }
  const [input, list] = field({ value: shown(chosen), "aria-label": ask, oninput, onfocus, onblur }, cells.map(shown));
  return [input, list, status];
}

function chooser(step, choose) {
  if (step.fits) return wordChooser(step, choose);
  const group = make("div", { class: "chips", role: "group" }, make("span", { class: "ask" }, step.ask));
  if (step.cells.length > MAX_CHIPS) {
    group.append(...typedChooser(step, choose));
    return group;
  }
  const buttons = step.cells.map((cell, at) => chip(cell, cell === step.chosen, () => { mark(buttons[at]); choose(cell); }));
  group.setAttribute("aria-label", step.ask);
  group.append(...buttons);
  const mark = roving(group, buttons);
  return group;
}

function plays(part) {
  const { sides } = part, [a, b] = sides, keys = sides.map((_, side) => `${"ab"[side]}.${part.name}`);
  const of = content.parts.length > 1 ? `: the ${part.title}` : "";
  const story = make("div"), changed = make("p", { class: "note changed", role: "status" });
  const anchor = make("a", { class: "link" }, "Link to this play");
  const overview = a.endless ? null : grid(sides, of, (path) => {
    choose([path]);
    if (matchMedia("(max-width: 900px)").matches || b) player.scrollIntoView({ block: "nearest" });
  });
  let steps = [];

  function choose(wanted, kept) {
    show(wanted, kept);
    keys.forEach((key, side) => remember("play", key, pathOf(steps[side])));
  }
  // The lines and the choice at one depth. Sides that are offered the same share one control.
  function stage(depth) {
    const here = steps.map((each) => each[depth]);
    const beside = (cells, apart) => (b ? make("div", { class: apart ? "sides apart" : "sides" }, cells.map((cell) => make("div", {}, cell))) : cells[0]);
    const lines = here.map((step) => (step ? [...step.story.map(storyLine), ...(step.ask ? [] : [ending(step)])] : []));
    const rows = Array.from({ length: Math.max(...lines.map((each) => each.length)) }, (_, at) =>
      beside(lines.map((each) => each[at]), here[0]?.story[at]?.[0] !== here[1]?.story[at]?.[0]));
    const shared = here.every((step) => same([step?.ask, step?.cells, step?.chosen], [here[0]?.ask, here[0]?.cells, here[0]?.chosen]));
    const change = (used, cell) => steps.map(pathOf).map((path, side) => (shared || side === used ? path.with(depth, cell) : path));
    const control = (step, side) => (step?.ask ? chooser(step, (cell) => choose(change(side, cell), depth + 1)) : null);
    return make("div", {}, rows, shared ? control(here[0], 0) : beside(here.map(control)));
  }
  // The first `kept` stages stay on the page, so that the control in use neither moves nor loses what is typed.
  function show(wanted, kept = 0) {
    const first = a.follow(wanted[0], steps[0]), path = pathOf(first);
    // After the choice that changed, B faces A's choices as far as it can.
    steps = b ? [first, b.follow([...(wanted[1] ?? []).slice(0, kept || undefined), ...path.slice(kept || wanted[1]?.length)], first)] : [first];
    while (story.children.length > kept) story.lastChild.remove();
    for (let depth = kept; steps.some((each) => each[depth]); depth++) story.append(stage(depth));
    overview?.mark(path);
    const lost = path.flatMap((cell, at) => (wanted[0][at] === cell ? [] : [`${first[at].ask} is ${shown(cell)}`]));
    changed.textContent = a.sampled && lost.length ? `The sample has no play with all your choices, so ${lost.join(", ")}.` : "";
    const choices = keys.flatMap((key, side) => pathOf(steps[side]).map((cell) => [key, cell]));
    anchor.href = `#${new URLSearchParams([["at", "play"], ["play", part.name], ...choices])}`;
  }

  const sample = a.sampled ? " Only the sample's choices are offered; synth play takes any." : "";
  const both = b ? " Both sides face your choices, as far as their own moves allow. Lines that differ are shaded." : "";
  const hint = note(`You are the adversary, who tries to beat the team: change any choice. Under each move is the row that gave it.${both}${sample}`);
  const names = b && make("div", { class: "sides" }, ["A", "B, relabelled"].map((name) => make("b", {}, name)));
  const player = section("play", `Play-through${of}`, hint, names, story, changed, anchor);
  const linked = keys.filter((key) => address.has(key)).map((key) => address.getAll(key));
  const opening = () => a.ends.find((end) => !end.won) ?? a.ends.find((end) => differs(sides, end)) ?? a.ends[0];
  show(linked.length ? linked : [opening().path]);
  // An address that names no play gives way to the play that is shown.
  if (linked.length) keys.forEach((key, side) => remember(address.get("at") ?? "play", key, pathOf(steps[side])));
  return make("div", { class: b || !overview ? "" : "pair" }, overview?.element, player);
}
