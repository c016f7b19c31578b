const content = JSON.parse(document.getElementById("content").textContent);

function diffSection(diff) {
  const relabelling = plainTable(diff.relabelling);
  return section("diff", diff.headline,
    make("p", {}, "This compares the strategy on this page, A, with another, B. First B is relabelled to fit A, " +
      "which changes names and conventions, but not whether it wins."),
    make("ul", { class: "prose" }, diff.summary.map((sentence) => make("li", {}, sentence))),
    diff.notes.map(note),
    make("div", { class: "pair" }, plainTable(diff.counts), plainTable(diff.outcomes)),
    relabelling && make("div", { id: "relabelling" }, make("h3", {}, "The whole relabelling"),
      note("B is shown below with all these changes. When it is played, a signal is reversed only in a round that B has lost anyway."), relabelling),
    diff.tables.length ? [make("h3", {}, "Where the two part"),
      note("Choose a row to see a play that comes to it, on both sides."), tabs("diff", diff.tables, filterableTable)] : null);
}

// Sets `names` as code, and links to the site that the puzzle comes from. Other addresses stay text. A browser would
// break a name such as K-red, or a pattern such as R?/BR, across two lines.
function typeset(piece) {
  if (/^`.+`$/.test(piece)) return make("code", {}, piece.slice(1, -1));
  if (/^puzzling\.stackexchange\.com\/questions\/\d+$/.test(piece)) return make("a", { href: `https://${piece}`, rel: "noreferrer" }, piece);
  return piece.length < 26 && /[-?]/.test(piece) ? make("span", { class: "word" }, piece) : piece;
}
for (const line of document.querySelectorAll("header p, .prose p, .prose li")) {
  const pieces = line.textContent.split(/((?<![^ (])`[^`]+`(?![`'"])|(?<![^ (/])puzzling\.stackexchange\.com\/questions\/\d+| )/);
  line.replaceChildren(...pieces.map(typeset));
}

for (const part of content.parts) {
  const [{ casino }] = part.sides, rows = casino?.answers && flatTables(casino);
  casino?.tables?.forEach((name, at) => { content.tables.find((table) => table.name === name).rows = rows[at]; });
  part.sides = part.sides.map((side) => (side.casino ? casinoSide(side) : treeSide(side)));
}

// The play-through and the tables open on the same part.
const openers = [(part) => part.sides[0].ends.some((end) => !end.won), (part) => part.name === "main"];
const firstPart = openers.map((test) => content.parts.findIndex(test)).find((at) => at >= 0) ?? 0;
const firstTable = Math.max(0, content.tables.findIndex((table) => table.part === content.parts[firstPart]?.name));
function player({ parts }) {
  return parts.length > 1 ? make("div", { class: "parts" }, tabs("play", parts, plays, firstPart)) : plays(parts[0]);
}

const goTo = (id) => document.getElementById(id)?.scrollIntoView();
function entry({ id, firstElementChild: heading }) {
  const onclick = (event) => { event.preventDefault(); remember(id, "at", [id]); goTo(id); };
  // A part's name is left out, since its tab can change.
  const title = id === "diff" ? "Comparison" : ["grid", "play"].includes(id) ? heading.textContent.split(":")[0] : heading.textContent;
  return make("a", { href: `#at=${id}`, onclick }, title);
}

const drawn = make("div");
function draw() {
  address = new URLSearchParams(location.hash.slice(1));
  drawn.replaceChildren(...[
    tablesSection("given", "The given rows", "The verdict assumes that the team makes these moves wherever their situations arise.", content.given),
    content.diff && diffSection(content.diff),
    content.parts.length && player(content),
    tablesSection("tables", "Tables", `The strategy in full. ${content.legend}`, content.tables, firstTable),
  ].filter(Boolean));
  document.querySelector("nav").replaceChildren(...[...document.querySelectorAll("section")].map(entry));
  goTo(address.get("at"));
}
document.getElementById("confirm").before(drawn);
draw();
addEventListener("hashchange", draw);
// The first click may have scrolled the page, so that the second would land on something else.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button, .playable") && event.stopPropagation(), true);
// A page that grew shorter than the view would scroll, and move the control in use.
for (const type of ["click", "input"]) addEventListener(type, () => { document.body.style.minHeight = `${scrollY + innerHeight}px`; }, true);
