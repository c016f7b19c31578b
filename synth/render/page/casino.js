// Plays a casino strategy against any plays of Bob's, just as families/casino/team.py does.
const COLOURS = { R: "Red", B: "Black" };
const otherColour = (colour) => (colour === "R" ? "B" : "R");
const spelt = (bits, length) => bits.toString(2).padStart(length, "0").replaceAll("0", "B").replaceAll("1", "R");
const tuple = (counts) => `(${counts.join(", ")}${counts.length > 1 ? "" : ","})`;

// Each kind of strategy is a function from Bob's plays to rounds: the Master's play, the Slave's, and its source.
function flatRounds({ answers, rounds }) {
  return (bob) => {
    const both = spelt(answers[parseInt(bob.replaceAll("B", "0").replaceAll("R", "1"), 2)], 2 * rounds);
    return [...bob].map((_, now) => {
      const seen = `bob_so_far=${shown(bob.slice(0, now))}, master_so_far=${shown(both.slice(0, now))}`, slave = both[rounds + now];
      return { master: both[now], slave, row: `slave_play.csv: ${seen} -> ${slave}` };
    });
  };
}

// The two flat tables, which are many times longer than the answers that they follow from.
function flatTables({ answers, rounds }) {
  const plays = answers.map((bits, bob) => [spelt(bob, rounds), spelt(bits, 2 * rounds)]), slave = new Set();
  for (let now = 0; now < rounds; now++) {
    const rows = plays.map(([bob, both]) => `${bob.slice(0, now)},${both.slice(0, now)},${both[rounds + now]}`);
    for (const row of rows.sort()) slave.add(row);
  }
  return [plays.map(([bob, both]) => [bob, both.slice(0, rounds)]), [...slave].map((row) => row.split(","))];
}

// A node counts its `histories` by level, and those that play `red`. `R` and `B` are the places of the next nodes.
function graphNodes({ graph, rounds }) {
  return graph.map(([histories, red, R, B]) => {
    const row = (now) => `graph_v1.csv: rounds_left=${rounds - now}, histories=${tuple(histories)} -> ${tuple(red)}`;
    return { histories: histories.map(BigInt), red: red.map(BigInt), R, B, row };
  });
}

// The opening, and then one block that leads back to its own start.
function cycleNodes({ cycle, rounds, grant, reserve, opening }) {
  const nodes = [], start = opening * rounds, empty = (levels) => Array(levels).fill(0n);
  for (let now = 0; now < start; now++) {
    const histories = [...empty(reserve + grant * (Math.floor(now / rounds) + 1) - now), 1n << BigInt(now)];
    nodes.push({ histories, red: histories, row: () => "the opening, in which the Slave plays Red" });
  }
  let counts = [...empty(grant), ...cycle.map(BigInt)];
  for (let now = 1; now <= rounds; now++) {
    const red = counts.map((count) => count / 2n);
    nodes.push({ histories: red.map((half) => 2n * half), red, row: () => `round ${now} of a block, worked out from cycle_v1.csv` });
    counts = red.map((half, level) => half + 3n * (red[level + 1] ?? 0n));
  }
  return nodes.map((node, at) => ({ ...node, R: at + 1 < nodes.length ? at + 1 : start, B: at + 1 < nodes.length ? at + 1 : start }));
}

// The history that the heir of some rank comes from, and the plays that lead from one to the other.
function origin({ histories, red }, bob, heir) {
  const other = otherColour(bob);
  for (let level = histories.length - 1, first = 0n; ; first += histories[level--]) {
    const halves = { R: [first, red[level]], B: [first + red[level], histories[level] - red[level]] };
    for (const [slave, master] of [[bob, bob], [bob, other], [other, bob], [other, other]]) {
      const [start, size] = halves[slave];
      if (heir < size) return { rank: start + heir, master, slave };
      heir -= size;
    }
  }
}

// The Master steers to the history that heads the list at the end.
function graphRounds(nodes) {
  return (bob) => {
    const passed = [nodes[0]], rounds = [];
    for (const colour of bob.slice(0, -1)) passed.push(nodes[passed.at(-1)[colour]]);
    for (let now = bob.length - 1; now >= 0; now--) {
      rounds[now] = { ...origin(passed[now], bob[now], rounds[now + 1]?.rank ?? 0n), row: passed[now].row(now) };
    }
    return rounds;
  };
}

// A side with one choice, which is all of Bob's plays. A game with a `grant` has no end.
function casinoSide({ casino, plays }) {
  const { rounds, reserve, grant, words } = casino, endless = "grant" in casino;
  const play = casino.answers ? flatRounds(casino) : graphRounds(endless ? cycleNodes(casino) : graphNodes(casino));
  const fits = (word) => /^[RB]+$/.test(word) && (endless || word.length === rounds);
  function follow([wanted = ""]) {
    const bob = fits(wanted) ? wanted : words[0], moves = play(bob);
    let left = reserve;
    const lines = moves.map(({ master, slave, row }, now) => {
      const granted = endless && now % rounds === 0 ? grant : 0, missed = master !== bob[now] || slave !== bob[now];
      left += granted - missed;
      const title = `Round ${now + 1}${granted ? `, with ${granted} granted` : ""}`;
      const result = missed ? `A miss: ${left} left.` : "All match.";
      return [`${title}: Bob ${COLOURS[bob[now]]}, Master ${COLOURS[master]}, Slave ${COLOURS[slave]}. ${result}`, row];
    });
    const opening = [[`The team starts with ${counted(reserve, "Mulligan")}.`]];
    const plan = [`The Master will play ${moves.map(({ master }) => master).join("")}.`];
    return [
      { story: opening, ask: "Bob's plays", chosen: bob, fits, rounds: endless ? null : rounds },
      { story: [plan, ...lines], won: left >= 0, endless, facts: { mulligans_left: left } },
    ];
  }
  const ends = words.map((word) => ({ ...follow([word]).at(-1), path: [word] }));
  return { follow, ends, plays, endless, some: casino.sampled };
}

// Bob's plays can be typed, or turned one at a time.
function wordChooser({ ask, chosen, fits, rounds }, choose) {
  const toggles = make("div", { class: "chips toggles", role: "group", "aria-label": "Turn one play" });
  const help = `Type ${rounds ?? "any number of"} letters, each R or B, or press a play to turn it.`;
  const status = make("p", { class: "note", role: "status" });
  const typed = () => input.value.toUpperCase().replace(/\s/g, "");
  function settle(word) {
    chosen = word;
    if (toggles.children.length !== word.length) {
      const turn = (now) => () => { settle(input.value = chosen.slice(0, now) + otherColour(chosen[now]) + chosen.slice(now + 1)); };
      toggles.replaceChildren(...[...word].map((_, now) => make("button", { title: `Round ${now + 1}`, onclick: turn(now) })));
    }
    [...toggles.children].forEach((button, now) => { button.className = COLOURS[(button.textContent = word[now])]; });
    status.textContent = `The play below has ${counted(word.length, "round")}.`;
    if (input.isConnected) choose(word);
  }
  function misfit(word) {
    const sofar = `That is ${counted(word.length, "letter")}`;
    if (/[^RB]/.test(word)) return "Only R and B can be played.";
    if (!rounds) return "Type at least one letter.";
    return word.length > rounds ? `${sofar}, which is ${word.length - rounds} too many.` : `${sofar} so far, of ${rounds}.`;
  }
  function oninput() {
    if (fits(typed())) settle(typed());
    else status.textContent = misfit(typed());
  }
  const [input] = field({ class: "word-field", value: chosen, "aria-label": ask, oninput }, []);
  settle(chosen);
  return make("div", {}, make("label", { class: "ask" }, `${ask}. ${help}`, input), status, toggles);
}
