// Boards of squares and hexes: the ground, and where tokens stand on it.

const HEX_ROW = Math.sqrt(3) / 2;
const WINDOW_COLOUR = "#1e9be0";
const MOST_CELLS_DRAWN = 10000; // of a larger board, only the part that is fought on is drawn
const MOST_CELLS_MARKED = 4000;

class CellBoard {
  constructor(board, outlines, visited) {
    this.board = board;
    this.outlines = outlines;
    this.isHex = board.kind === "hex";
    this.centres = Array.from(board.looks, (_, cell) => {
      const row = Math.floor(cell / board.columns);
      return this.isHex ? [(cell % board.columns) + (row % 2) / 2, row * HEX_ROW] : [cell % board.columns, row];
    });
    this.whole = boxAround(this.centres, 0.5, this.isHex ? 0.5774 : 0.5);
    const padded = boxAround(this.centres, 0.7);
    this.foughtOn = visited.length ? intersection(padded, boxAround(visited.map((cell) => this.centres[cell]), 4.2)) : padded;
    this.extent = this.centres.length > MOST_CELLS_DRAWN ? this.foughtOn : padded;
    this.rowHeight = this.isHex ? HEX_ROW : 1;
  }

  outline(cell) {
    return this.isHex ? polygon(this.centres[cell], 6, 0.5774) : polygon(this.centres[cell], 4, 0.7071, 0.5);
  }

  boxOf(cells) {
    return boxAround(cells.map((cell) => this.centres[cell]), 0.5);
  }

  drawGround(layer, looks) {
    const { board, extent, whole } = this;
    if (board.picture) {
      const size = { width: whole.right - whole.left, height: whole.bottom - whole.top };
      draw(layer, "image", { href: board.picture, x: whole.left, y: whole.top, ...size, preserveAspectRatio: "none" });
    }
    const cells = [...this.centres.keys()].filter((cell) => {
      const [x, y] = this.centres[cell];
      return x > extent.left - 1 && x < extent.right + 1 && y > extent.top - 1 && y < extent.bottom + 1;
    });
    const ground = draw(layer, "g", { stroke: "#c9c8c2", "stroke-width": 0.025, "stroke-opacity": board.picture ? 0.5 : 1 });
    looks.forEach(([, fill, symbol], look) => {
      const own = cells.filter((cell) => Number(board.looks[cell]) === look);
      const opacity = board.picture ? { ".": 0, "#": 0.6 }[symbol] ?? 0.25 : 1;
      draw(ground, "path", { d: own.map((cell) => this.outline(cell)).join(""), fill, "fill-opacity": opacity });
      if (!board.picture && cells.length < MOST_CELLS_MARKED && !".#".includes(symbol))
        for (const cell of own) write(layer, ...this.centres[cell], 0.45, symbol, { class: "terrain", fill: INK });
    });
    this.drawHeights(layer, cells.filter((cell) => board.heights[cell]));
    this.drawBorders(layer);
  }

  drawHeights(layer, cells) {
    const heights = cells.map((cell) => this.board.heights[cell]);
    const highest = heights.reduce((one, other) => Math.max(one, other), 0);
    const group = draw(layer, "g", { id: "heights" });
    for (const height of new Set(heights)) {
      const d = cells.filter((_, place) => heights[place] === height).map((cell) => this.outline(cell)).join("");
      draw(group, "path", { d, fill: "#7a4a1e", opacity: (0.25 * height) / highest });
    }
    cells.slice(0, MOST_CELLS_MARKED).forEach((cell, place) => {
      const [x, y] = this.centres[cell];
      write(group, x, y + 0.3, 0.28, `+${heights[place]}`, { class: "terrain haloed", fill: INK });
    });
  }

  drawBorders(layer) {
    const { board } = this;
    const along = (lines) => lines.map((line) => `M${line.map((part) => part - 0.5).join(" ")}`).join("");
    // A white edge sets a line off from any picture.
    if (board.picture) draw(layer, "path", { d: along([...board.walls, ...board.locked_doors]), stroke: "white", "stroke-width": 0.2 });
    draw(layer, "path", { id: "walls", d: along(board.walls), stroke: INK, "stroke-width": 0.14, "stroke-linecap": "square" });
    const doors = draw(layer, "g", { id: "doors" });
    for (const door of board.doors) draw(doors, "path", { d: along(door) });
    draw(layer, "path", { id: "open-doors", class: "open", d: along(board.open_doors) });
    draw(layer, "path", { id: "locked-doors", d: along(board.locked_doors), stroke: "#b2182b", "stroke-width": 0.24 });
    // A window is a double line, as on a builder's plan.
    draw(layer, "path", { id: "windows", d: along(board.windows), stroke: WINDOW_COLOUR, "stroke-width": 0.18 });
    draw(layer, "path", { d: along(board.windows), stroke: "white", "stroke-width": 0.06 });
  }

  // A big unit's cell is the top left one of its body.
  bodyAt(cell, footprint) {
    const { columns } = this.board;
    const isShifted = Math.floor(cell / columns) % 2;
    const cells = this.outlines[footprint].map(([across, down]) => cell + down * columns + (this.isHex ? Math.floor((across + isShifted) / 2) : across));
    return cells.filter((each) => each in this.centres);
  }

  pointAt(cell, footprint) {
    const centres = this.bodyAt(cell, footprint).map((each) => this.centres[each]);
    return [0, 1].map((axis) => centres.reduce((sum, centre) => sum + centre[axis], 0) / centres.length);
  }

  // The side of the largest square that keeps clear of the squares of a body's neighbours.
  sizeOf(footprint) {
    if (!this.isHex) return footprint;
    return [0, HEX_ROW, 1.1][footprint] ?? 0.65 * footprint;
  }

  // A square for each unit to be shown, none of which overlap. `named` are those of the current line.
  arrange(units, named) {
    const bodies = new Map(units.map((unit) => [unit, this.bodyAt(unit.cell, unit.footprint)]));
    const holders = new Map();
    const isClear = (unit) => bodies.get(unit).every((cell) => !holders.get(cell)?.some((other) => other !== unit));
    const isKept = (unit) => unit.status !== "dead" || named.includes(unit);
    // The dead go last, and are left out if they lie under anyone.
    const shown = [...units.filter(isKept), ...units.filter((unit) => !isKept(unit))].filter((unit) => {
      if (!isKept(unit) && !isClear(unit)) return false;
      for (const cell of bodies.get(unit)) holders.set(cell, [...(holders.get(cell) ?? []), unit]);
      return true;
    });
    const spots = new Map();
    const crowds = new Map();
    for (const unit of shown) {
      const cells = bodies.get(unit);
      const cell = cells.reduce((best, each) => (holders.get(each).length < holders.get(best).length ? each : best));
      if (isClear(unit)) spots.set(unit, { at: this.pointAt(unit.cell, unit.footprint), size: this.sizeOf(unit.footprint), cells });
      else crowds.set(cell, [...(crowds.get(cell) ?? []), unit]);
    }
    for (const [cell, crowd] of crowds) {
      const across = Math.ceil(Math.sqrt(crowd.length));
      const size = this.sizeOf(1) / across;
      crowd.forEach((unit, place) => {
        const seat = crowd.length === 2 ? [place, place] : [place % across, Math.floor(place / across)];
        const at = seat.map((part, axis) => this.centres[cell][axis] + size * (part - (across - 1) / 2));
        spots.set(unit, { at, size, cells: bodies.get(unit) });
      });
    }
    return spots;
  }
}
