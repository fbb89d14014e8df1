// Tokens and their labels. Each keeps inside its unit's own square, so none can cover another unit.

// Sides differ in shape as well as in colour.
const SHAPES = [polygon([0, 0], 24, 0.39), polygon([0, 0], 4, 0.5, 0.5), polygon([0, 0], 4, 0.44), polygon([0, 0], 5, 0.42)];
const LABEL_FILLS = { harm: "#a3141f", help: "#0b6b3a", plain: INK };

const LARGEST_LABEL = 1.6; // times that of a unit of one cell

const placed = ({ at: [x, y], size }) => `translate(${x}px, ${y}px) scale(${size})`;
const reveal = (part, isShown) => part.setAttribute("display", isShown ? "inline" : "none");

// Returns the function that brings the token up to date.
function drawToken(layer, unit, side) {
  const group = draw(layer, "g", { class: "token", "data-unit": unit.name });
  const title = draw(group, "title");
  const body = draw(group, "path", { class: "body", d: SHAPES[side % SHAPES.length], "stroke-linejoin": "round" });
  const cross = draw(group, "path", { d: "M-.3 -.3L.3 .3M.3 -.3L-.3 .3", stroke: "#b9b9b4", "stroke-width": 0.06 });
  const facing = draw(group, "path", { class: "facing", d: "M.48 0L.31 -.13L.31 .13Z", fill: INK, stroke: "white", "stroke-width": 0.015 });
  const mark = write(group, 0, 0.06, sizeToFit(unit.mark, 0.38, 0.62), unit.mark, { class: "mark", "font-weight": 700 });
  const track = draw(group, "rect", { x: -0.36, y: 0.35, width: 0.72, height: 0.12, fill: "white", stroke: INK, "stroke-width": 0.02 });
  const health = draw(group, "rect", { x: -0.36, y: 0.35, height: 0.12, fill: "#3fb950" });
  const badge = draw(group, "g", { class: "badge" });
  draw(badge, "circle", { cx: 0.31, cy: -0.31, r: 0.17, fill: "#f0e442", stroke: INK, "stroke-width": 0.02 });
  const letter = write(badge, 0.31, -0.31, 0.24, "", { "font-weight": 700, fill: INK });
  const altitude = write(group, -0.31, -0.3, 0.28, "", { class: "altitude haloed", fill: INK });
  return (now, spot, isActing, { colour, ink }, words) => {
    reveal(group, spot);
    Object.assign(group.dataset, { cell: now.cell, health: now.health, status: now.status });
    if (!spot) return;
    const out = isOut(now);
    const isUnseen = now.conditions.has("hidden") || now.altitude === "underground";
    group.style.transform = placed(spot);
    title.textContent = `${now.name}: ${words}`;
    set(body, {
      fill: out || isUnseen ? "white" : colour,
      stroke: isActing ? INK : out || isUnseen ? colour : "white",
      "stroke-width": isActing ? 0.09 : 0.04,
      "stroke-dasharray": isUnseen ? "0.1 0.07" : "none",
    });
    mark.setAttribute("fill", out || isUnseen ? FAINT_INK : ink);
    altitude.textContent = ALTITUDES[now.altitude]?.[0] ?? "";
    health.setAttribute("width", 0.72 * now.health);
    for (const part of [track, health]) reveal(part, !out);
    reveal(cross, now.status === "dead");
    reveal(facing, !out && now.facing !== undefined);
    facing.setAttribute("transform", `rotate(${now.facing ?? 0})`);
    letter.textContent = now.status === "fleeing" ? "!" : Math.min(9, now.conditions.size);
    reveal(badge, !out && letter.textContent !== "0");
  };
}

function drawLabel(layer, unit, spot, [text, tone]) {
  const group = draw(layer, "g", { class: "label", "data-unit": unit.name });
  const size = Math.min(spot.size, LARGEST_LABEL);
  group.style.transform = placed({ at: [spot.at[0], spot.at[1] - (spot.size - size) / 2], size });
  draw(group, "rect", { x: -0.47, y: -0.48, width: 0.94, height: 0.35, rx: 0.12, fill: LABEL_FILLS[tone], stroke: "white", "stroke-width": 0.02 });
  write(group, 0, -0.31, sizeToFit(text, 0.31, 0.8), text, { fill: "white", "font-weight": 700 });
}
