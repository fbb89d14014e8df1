// The controls, the narration and the roster.

const script = JSON.parse(document.getElementById("script").textContent);
const element = (id) => document.getElementById(id);
let battle, steps, at, fight, stage, timer;

function add(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function openBattle(chosen) {
  pause();
  battle = chosen;
  fight = null;
  steps = battle.fights.flatMap((each) => each.steps.map((step) => ({ ...step, fight: each })));
  element("caption").textContent = battle.caption;
  [...element("battles").children].forEach((button, index) =>
    button.setAttribute("aria-pressed", script.battles[index] === battle));
  element("narration").replaceChildren();
  steps.forEach((step, index) => {
    const line = add(element("narration"), "li", step.text, { className: step.kind, onclick: () => seek(index) });
    line.style.marginLeft = `${0.8 * Math.min(step.depth, 8)}em`;
  });
  element("scrubber").max = steps.length - 1;
  show(Math.max(0, steps.findIndex((step) => step.kind === "round")));
}

function setStage() {
  const svg = element("board");
  const board = script.boards[fight.board];
  svg.replaceChildren();
  const units = freshUnits(fight);
  const visited = [];
  let largestCrowd = 1;
  for (const step of fight.steps) {
    applyStep(units, step);
    const cells = step.changes.filter(([, what]) => what === "cell").map(([, , cell]) => cell);
    visited.push(...cells);
    if (board.kind === "areas" && cells.length)
      largestCrowd = Math.max(largestCrowd, crowdsOf(units).get(cells.at(-1))?.length ?? 0);
  }
  const spot = board.kind === "areas"
    ? drawAreas(svg, board, script.looks, largestCrowd)
    : drawCells(svg, board, script.looks, visited);
  const [regions, routes, tokens, attacks] = ["regions", "routes", "tokens", "attacks"].map((id) => draw(svg, "g", { id }));
  element("roster").replaceChildren();
  const updates = fight.units.map((unit) => {
    const side = battle.sides.findIndex(([name]) => name === unit.side);
    const colour = battle.sides[side][1];
    return { colour, token: drawToken(tokens, unit, side, colour), card: addCard(unit, colour) };
  });
  stage = { spot, board, regions, routes, attacks, updates };
  element("legend").replaceChildren();
  script.looks.forEach(([words, colour, symbol], look) => {
    if (symbol === "." || !board.looks.includes(look)) return;
    const entry = add(element("legend"), "span");
    add(entry, "i", symbol === "#" || board.kind === "areas" ? "\u00a0" : symbol).style.background = colour;
    entry.append(words);
  });
  if (board.doors?.length || board.open_doors?.length)
    add(element("legend"), "span", "A dashed line is a shut door, and a dotted one an open door.");
  if (board.locked_doors?.length) add(element("legend"), "span", "A thick red line is a locked door.");
  if (board.windows.length)
    add(element("legend"), "span", `A ${board.kind === "areas" ? "dashed" : "double"} blue line is a window.`);
  add(element("legend"), "span", "A token's bar is its health, and a yellow badge its conditions.");
  if (fight.steps.some((step) => step.zone || step.shape))
    add(element("legend"), "span", "Purple marks a zone, and orange the area of an ability or a hazard.");
  if (units.some((unit) => unit.altitude)) add(element("legend"), "span", "△ is flying low, ▲ flying high, and ▼ underground.");
  if (units.some((unit) => unit.facing !== undefined)) add(element("legend"), "span", "A point shows its facing.");
}

function addCard(unit, colour) {
  const card = add(element("roster"), "div");
  card.style.borderColor = colour;
  add(card, "b", `${unit.mark} · ${unit.name}`);
  const bar = add(add(card, "span", "", { className: "bar" }), "span");
  bar.style.background = colour;
  const state = add(card, "span");
  return (now) => {
    card.className = isOut(now) ? "out" : "";
    bar.style.width = `${100 * now.health}%`;
    state.textContent = `${now.side}: ${stateInWords(now)}`;
  };
}

function show(index) {
  at = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[at];
  if (step.fight !== fight) {
    fight = step.fight;
    setStage();
  }
  const units = freshUnits(fight);
  const past = steps.slice(0, at + 1).filter((each) => each.fight === fight);
  for (const each of past) applyStep(units, each);
  showDoors(element("board"), new Set(past.map((each) => each.opens)));
  showRegions(past, step);
  const crowds = crowdsOf(units);
  const spots = units.map((unit) => {
    const crowd = crowds.get(unit.cell);
    return isOnBoard(unit) ? stage.spot(unit.cell, crowd.indexOf(unit), crowd.length, unit.footprint) : null;
  });
  units.forEach((unit, number) => {
    const master = battle.sides.find(([name]) => name === unit.thrallOf)?.[1];
    stage.updates[number].token(unit, spots[number], number === step.actor, master);
    stage.updates[number].card(unit);
  });
  showAction(step, spots, units[step.actor]?.footprint);
  showLine();
  element("scrubber").value = at;
  const fightNumber = battle.fights.length > 1 ? `Fight ${battle.fights.indexOf(fight) + 1}, round` : "Round";
  element("position").textContent = `${fightNumber} ${step.round}`;
}

function showRegions(past, step) {
  stage.regions.replaceChildren();
  const zones = new Map(past.filter((each) => each.zone).map(({ zone: [number, ...rest] }) => [number, rest]));
  for (const [name, cells] of zones.values()) if (cells.length) drawRegion(stage, "zone", "#7b3294", cells, name);
  // A shape stays for as long as the lines under it tell what it did.
  let depth = step.depth + 1;
  for (const each of past.toReversed()) {
    if (each.depth >= depth) continue;
    if (each.shape) return drawRegion(stage, "shape", "#e66101", each.shape, "");
    depth = each.depth;
  }
}

function showAction(step, spots, footprint) {
  stage.routes.replaceChildren();
  stage.attacks.replaceChildren();
  const [actor, target] = [spots[step.actor], spots[step.target]];
  if (step.route && actor) {
    const way = [...step.route.slice(0, -1).map((cell) => stage.spot(cell, 0, 1, footprint)), actor];
    drawArrow(stage.routes, way, stage.updates[step.actor].colour, true);
  } else if (actor && target && ["attack", "action", "reaction", "ability", "damage", "drain"].includes(step.kind)) {
    drawArrow(stage.attacks, [actor, target], "#22252a", step.outcome === "miss");
  }
  if (target && step.outcome) shout(stage.attacks, target, step.outcome);
  if (target && step.amount !== undefined) shout(stage.attacks, target, `${step.kind === "heal" ? "+" : "−"}${step.amount}`);
}

function showLine() {
  const list = element("narration");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = list.children[at];
  line.setAttribute("aria-current", "step");
  list.scrollTop = line.offsetTop - 0.6 * list.clientHeight;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  element("play").textContent = "Play";
}

function play() {
  show(at === steps.length - 1 ? 0 : at + 1);
  element("play").textContent = "Pause";
  if (at === steps.length - 1) pause();
  else timer = setTimeout(play, Number(element("speed").value));
}

function seek(index) {
  pause();
  show(index);
}

const toggle = () => (timer ? pause() : play());
const isRound = (step) => step.kind === "round" || step.kind === "end";
const KEYS = new Map([
  [" ", toggle],
  ["ArrowLeft", () => seek(at - 1)],
  ["ArrowRight", () => seek(at + 1)],
  ["Home", () => seek(0)],
  ["End", () => seek(steps.length)],
  ["PageUp", () => seek(steps.findLastIndex((step, index) => index < at && isRound(step)))],
  ["PageDown", () => seek(Math.max(at, steps.findIndex((step, index) => index > at && isRound(step))))],
]);

element("play").onclick = toggle;
element("back").onclick = KEYS.get("ArrowLeft");
element("next").onclick = KEYS.get("ArrowRight");
element("scrubber").oninput = (event) => seek(Number(event.target.value));
// In a report, the keys are the page's own until the player is clicked.
(document.querySelector("footer") ? element("player") : document).addEventListener("keydown", (event) => {
  const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select");
  if (isTaken || !KEYS.has(event.key) || (event.key === " " && event.target.matches("button"))) return;
  event.preventDefault();
  KEYS.get(event.key)();
});
if (script.battles.length > 1)
  for (const each of script.battles) add(element("battles"), "button", each.name, { onclick: () => openBattle(each) });
openBattle(script.battles[0]);
