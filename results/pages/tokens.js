// Units: their state after some steps, their tokens, and what a step shows of them.

const isOnBoard = (unit) => unit.cell !== undefined && unit.status !== "fled";
const isOut = (unit) => ["down", "dead", "surrendered", "fled"].includes(unit.status);

const ALTITUDES = { "in reach": ["△", "flying low"], high: ["▲", "flying high"], underground: ["▼", "underground"] };

function freshUnits(fight) {
  return fight.units.map((unit) => ({ ...unit, health: 1, footprint: 1, status: "fighting", conditions: new Map() }));
}

function applyStep(units, step) {
  for (const [index, what, value] of step.changes) {
    if (what === "status") units[index].thrallOf = null;
    if (what !== "condition") units[index][what] = value;
    else if (value[1] > 0) units[index].conditions.set(...value);
    else units[index].conditions.delete(value[0]);
  }
}

function crowdsOf(units) {
  const crowds = new Map();
  for (const unit of units.filter(isOnBoard)) crowds.set(unit.cell, [...(crowds.get(unit.cell) ?? []), unit]);
  return crowds;
}

function stateInWords(unit) {
  if (unit.cell === undefined) return "yet to join";
  const conditions = [...unit.conditions].map(([name, stacks]) => (stacks > 1 ? `${name} ${stacks}` : name));
  const states = isOut(unit) ? [unit.status] : [unit.status === "fighting" ? "" : unit.status, unit.thrallOf && `fighting for ${unit.thrallOf}`, unit.stance, ALTITUDES[unit.altitude]?.[1], ...conditions];
  return [`${Math.round(100 * unit.health)}%`, ...states].filter(Boolean).join(", ");
}

// Sides differ in shape as well as in colour.
const SHAPES = [polygon([0, 0], 24, 0.38), polygon([0, 0], 4, 0.48, 0.5), polygon([0, 0], 4, 0.46), polygon([0, 0], 5, 0.42)];

function drawToken(layer, unit, side, colour) {
  const group = draw(layer, "g", { class: "token", "data-unit": unit.name });
  const title = draw(group, "title");
  const facing = draw(group, "path", { class: "facing", d: "M.66 0L.34 -.22L.34 .22Z", fill: "#22252a" });
  const body = draw(group, "path", { d: SHAPES[side % SHAPES.length], fill: colour });
  const mark = write(group, 0, -0.02, unit.mark.length > 2 ? 0.27 : 0.36, unit.mark, { "font-weight": 700, fill: "white" });
  const track = draw(group, "rect", { x: -0.38, y: 0.35, width: 0.76, height: 0.12, fill: "white", stroke: "#22252a", "stroke-width": 0.02 });
  const health = draw(group, "rect", { x: -0.38, y: 0.35, height: 0.12, fill: "#22252a" });
  const badge = draw(group, "g", { class: "badge" });
  draw(badge, "circle", { cx: 0.32, cy: -0.32, r: 0.17, fill: "#f0e442", stroke: "#22252a", "stroke-width": 0.02 });
  const letter = write(badge, 0.32, -0.32, 0.24, "", { "font-weight": 700 });
  const halo = { stroke: "white", "stroke-width": 4, "paint-order": "stroke" };
  const altitude = write(group, -0.33, -0.32, 0.3, "", { class: "altitude", fill: "#22252a", ...halo });
  const reveal = (part, isShown) => part.setAttribute("display", isShown ? "inline" : "none");
  return (now, spot, isActing, master) => {
    reveal(group, spot);
    if (!spot) return;
    const out = isOut(now);
    group.style.transform = `translate(${spot[0]}px, ${spot[1]}px) scale(${now.footprint * (out ? 0.7 : 1)})`;
    group.setAttribute("opacity", out || now.conditions.has("hidden") || now.altitude === "underground" ? 0.5 : 1);
    Object.assign(group.dataset, { cell: now.cell, health: now.health, status: now.status });
    title.textContent = `${now.name}: ${stateInWords(now)}`;
    body.setAttribute("fill", master ?? colour);
    body.setAttribute("stroke", isActing ? "#22252a" : "white");
    body.setAttribute("stroke-width", isActing ? 0.09 : 0.04);
    mark.textContent = now.status === "dead" ? "✕" : now.mark;
    altitude.textContent = ALTITUDES[now.altitude]?.[0] ?? "";
    health.setAttribute("width", 0.76 * now.health);
    [track, health].forEach((part) => reveal(part, !out));
    reveal(facing, !out && now.facing !== undefined);
    facing.setAttribute("transform", `rotate(${now.facing ?? 0})`);
    const states = [...(now.status === "fleeing" ? ["!"] : []), ...now.conditions.keys()];
    reveal(badge, !out && states.length > 0);
    letter.textContent = states.length > 1 ? states.length : [...(states[0] ?? " ")][0].toUpperCase();
  };
}

function drawArrow(layer, points, colour, isDashed) {
  const [[x1, y1], [x2, y2]] = points.slice(-2);
  const length = Math.hypot(x2 - x1, y2 - y1);
  if (length === 0) return;
  const back = (by) => [x2 - (by * (x2 - x1)) / length, y2 - (by * (y2 - y1)) / length];
  const line = { fill: "none", stroke: colour, "stroke-width": 0.08, "stroke-linejoin": "round" };
  if (isDashed) line["stroke-dasharray"] = "0.14 0.1";
  const shaft = points.length > 2 ? points.slice(0, -1) : [back(Math.max(0.5, length - 0.4))];
  draw(layer, "polyline", { points: [...shaft, back(0.5)].join(" "), ...line });
  const transform = `translate(${back(0.3)}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
  draw(layer, "path", { d: "M0 0L-.3 -.16L-.3 .16Z", transform, fill: colour, stroke: "white", "stroke-width": 0.02 });
}

function shout(layer, [x, y], text) {
  const halo = { stroke: "white", "stroke-width": 5, "paint-order": "stroke", "font-weight": 700 };
  write(layer, x, y - 0.68, 0.46, text, { fill: "#22252a", ...halo });
}
