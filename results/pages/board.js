// Drawing the board. A square or a hex is one unit wide.

const HEX_ROW = Math.sqrt(3) / 2;
const WINDOW_COLOUR = "#1e9be0";
const WHOLE_BOARD = 26; // cells a side; of a larger one, only the part that is fought on is shown

function draw(parent, tag, attributes = {}, text = null) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  if (text !== null) shape.textContent = text;
  return parent.appendChild(shape);
}

// Browsers set very small type badly, so it is set large and scaled down.
function write(parent, x, y, size, text, attributes = {}) {
  const transform = `translate(${x} ${y}) scale(${size / 16})`;
  return draw(parent, "text", { transform, "font-size": 16, ...attributes }, text);
}

function polygon([x, y], corners, radius, turn = 0) {
  const points = Array.from({ length: corners }, (_, corner) => {
    const angle = ((corner + turn) * 2 * Math.PI) / corners;
    return `${(x + radius * Math.sin(angle)).toFixed(3)} ${(y - radius * Math.cos(angle)).toFixed(3)}`;
  });
  return `M${points.join("L")}Z`;
}

function boxAround(points, across, down = across) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x - across);
    box.right = Math.max(box.right, x + across);
    box.top = Math.min(box.top, y - down);
    box.bottom = Math.max(box.bottom, y + down);
  }
  return box;
}

function frame(svg, { left, top, right, bottom }) {
  svg.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
}

// Both return where a token stands, given its cell and its place among those there.
function drawCells(svg, board, looks, visited) {
  const isHex = board.kind === "hex";
  const centre = (cell) => {
    const row = Math.floor(cell / board.columns);
    return isHex ? [(cell % board.columns) + (row % 2) / 2, row * HEX_ROW] : [cell % board.columns, row];
  };
  const cells = Array.from(board.looks, (_, cell) => centre(cell));
  const whole = boxAround(cells, 0.7);
  const isLarge = Math.max(board.columns, cells.length / board.columns) > WHOLE_BOARD;
  const near = isLarge ? boxAround(visited.map(centre), 4.2) : whole;
  const view = {
    left: Math.max(near.left, whole.left), top: Math.max(near.top, whole.top),
    right: Math.min(near.right, whole.right), bottom: Math.min(near.bottom, whole.bottom),
  };
  const outlines = looks.map(() => []);
  const ground = draw(svg, "g", { stroke: "#d9d8d2", "stroke-width": 0.025 });
  const isRoomy = (view.right - view.left) * (view.bottom - view.top) < 4000;
  cells.forEach(([x, y], cell) => {
    if (x < view.left - 1 || x > view.right + 1 || y < view.top - 1 || y > view.bottom + 1) return;
    const [, , symbol] = looks[board.looks[cell]];
    outlines[board.looks[cell]].push(isHex ? polygon([x, y], 6, 0.5774) : polygon([x, y], 4, 0.7071, 0.5));
    if (isRoomy && !".#".includes(symbol)) write(svg, x, y, 0.5, symbol, { fill: "#6b6f76" });
  });
  looks.forEach(([, fill], look) => draw(ground, "path", { d: outlines[look].join(""), fill }));
  const along = (lines) => lines.map((line) => `M${line.map((part) => part - 0.5).join(" ")}`).join("");
  draw(svg, "path", { id: "walls", d: along(board.walls), stroke: "#22252a", "stroke-width": 0.14, "stroke-linecap": "square" });
  const doors = draw(svg, "g", { id: "doors", stroke: "#b07a2a" });
  for (const door of board.doors) draw(doors, "path", { d: along(door) });
  draw(svg, "path", { id: "open-doors", d: along(board.open_doors), stroke: "#b07a2a", "stroke-width": 0.05, "stroke-dasharray": "0.05 0.14" });
  draw(svg, "path", { id: "locked-doors", d: along(board.locked_doors), stroke: "#b2182b", "stroke-width": 0.24 });
  // A window is a double line, as on a builder's plan.
  draw(svg, "path", { id: "windows", d: along(board.windows), stroke: WINDOW_COLOUR, "stroke-width": 0.18 });
  draw(svg, "path", { d: along(board.windows), stroke: "white", "stroke-width": 0.06 });
  // The narration names cells by column and row.
  const scale = Math.max(1, (view.right - view.left) / 22);
  const step = Math.ceil(scale);
  const ruler = { fill: "#6b6f76" };
  cells.forEach(([x, y], cell) => {
    const row = Math.floor(cell / board.columns);
    if (row === 0 && cell % step === 0 && x > view.left && x < view.right)
      write(svg, x, view.top - 0.2 * scale, 0.36 * scale, cell, ruler);
    if (cell % board.columns === 0 && row % step === 0 && y > view.top && y < view.bottom)
      write(svg, view.left - 0.2 * scale, y, 0.36 * scale, row, ruler);
  });
  frame(svg, { ...view, left: view.left - 0.6 * scale, top: view.top - 0.6 * scale });
  return (cell, place, crowd, footprint = 1) => {
    // A big unit's cell is the top left one of its body.
    const extent = footprint - 1;
    const [across, down] = isHex ? [Math.ceil(extent / 2) / 2, (extent / 2 - (extent % 2) / 6) * HEX_ROW] : [extent / 2, extent / 2];
    const [x, y] = [centre(cell)[0] + across, centre(cell)[1] + down];
    return crowd > 1 ? [x + 0.3 * (place / (crowd - 1) - 0.5), y] : [x, y];
  };
}

function drawRegion({ regions, board, spot }, kind, colour, cells, name) {
  const centres = cells.map((cell) => spot(cell, board.kind === "areas" ? 1 : 0, 1));
  const outline = (centre) => (board.kind === "hex" ? polygon(centre, 6, 0.5774) : polygon(centre, 4, board.kind === "areas" ? 1.6 : 0.7071, 0.5));
  draw(regions, "path", { class: kind, d: centres.map(outline).join(""), fill: colour, opacity: 0.3 });
  const [x, y] = centres[0];
  if (name) write(regions, x + 0.08 * name.length - 0.4, y - 0.3, 0.3, name, { fill: colour, "font-weight": 700 });
}

function showDoors(svg, opened) {
  svg.querySelectorAll("#doors path").forEach((door, number) => {
    const isOpen = opened.has(number);
    door.setAttribute("class", isOpen ? "open" : "shut");
    door.setAttribute("stroke-width", isOpen ? 0.05 : 0.18);
    door.setAttribute("stroke-dasharray", isOpen ? "0.05 0.14" : "0.2 0.0667");
  });
}

function drawAreas(svg, board, looks, largestCrowd) {
  const perRow = Math.max(3, Math.ceil(Math.sqrt(largestCrowd)));
  const width = 1.1 * perRow + 0.4;
  const height = 1.15 * Math.ceil(largestCrowd / perRow) + 1.2;
  const isNarrow = svg.clientWidth < 520;
  const centres = board.centres.map((centre) => {
    const [x, y] = isNarrow ? [...centre].reverse() : centre;
    return [x * (width + 0.7), y * (height + 0.6)];
  });
  const link = { class: "link", stroke: "#9a9a9a" };
  const pane = { class: "window", stroke: WINDOW_COLOUR, "stroke-dasharray": "0.12 0.1" };
  const joins = [...board.links.map((ends) => [ends, link]), ...board.windows.map((ends) => [ends, pane])];
  for (const [[one, other], stroke] of joins) {
    const [[x1, y1], [x2, y2]] = [centres[one], centres[other]];
    const [[column, row], [otherColumn, otherRow]] = [board.centres[one], board.centres[other]];
    const bend = column === otherColumn && Math.abs(row - otherRow) > 1 ? 1.25 : 0;
    const middle = `${(x1 + x2) / 2 + (isNarrow ? 0 : bend * width)} ${(y1 + y2) / 2 + (isNarrow ? bend * height : 0)}`;
    draw(svg, "path", { d: `M${x1} ${y1}Q${middle} ${x2} ${y2}`, fill: "none", "stroke-width": 0.09, ...stroke });
  }
  centres.forEach(([x, y], area) => {
    const [words, fill, symbol] = looks[board.looks[area]];
    const edge = { stroke: "#9a9a9a", "stroke-width": 0.03 };
    draw(svg, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 0.25, fill, ...edge });
    const name = board.names[area];
    const size = Math.min(0.42, (1.6 * width) / name.length);
    write(svg, x, y - height / 2 + 0.38, size, name, { "font-weight": 600, fill: "#22252a" });
    if (symbol !== ".") write(svg, x, y + height / 2 - 0.22, 0.3, words, { fill: "#5b6068" });
  });
  frame(svg, boxAround(centres, width / 2 + 0.5, height / 2 + 0.4));
  return (area, place) => {
    const [x, y] = centres[area];
    return [
      x + 1.1 * ((place % perRow) - (perRow - 1) / 2),
      y - height / 2 + 1.35 + 1.15 * Math.floor(place / perRow),
    ];
  };
}
