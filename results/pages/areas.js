// Boards of areas: a box for each, with a seat for each unit that is there.

const SEAT = 1.1;

class AreaBoard {
  constructor(board, largestCrowd, isUpright) {
    this.board = board;
    this.isUpright = isUpright;
    this.perRow = Math.max(3, Math.ceil(Math.sqrt(largestCrowd)));
    this.width = SEAT * this.perRow + 0.4;
    this.height = SEAT * Math.ceil(largestCrowd / this.perRow) + 1.2;
    this.centres = board.centres.map((centre) => {
      const [x, y] = isUpright ? [...centre].reverse() : centre;
      return [x * (this.width + 0.7), y * (this.height + 0.6)];
    });
    this.extent = this.foughtOn = boxAround(this.centres, this.width / 2 + 0.4, this.height / 2 + 0.4);
  }

  outline(area) {
    const { left, top, right, bottom } = this.boxOf([area]);
    return `M${left} ${top}H${right}V${bottom}H${left}Z`;
  }

  boxOf(areas) {
    return boxAround(areas.map((area) => this.centres[area]), this.width / 2, this.height / 2);
  }

  drawGround(layer, looks) {
    const { board, width, height } = this;
    for (const ends of board.links) this.join(layer, ends, { class: "link", stroke: "#8a8a8a" });
    for (const ends of board.windows) this.join(layer, ends, { class: "window", stroke: WINDOW_COLOUR, "stroke-dasharray": "0.12 0.1" });
    this.centres.forEach(([x, y], area) => {
      const [words, fill, symbol] = looks[board.looks[area]];
      const ink = symbol === "#" ? "white" : INK;
      draw(layer, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 0.25, fill, stroke: "#8a8a8a", "stroke-width": 0.03 });
      const name = board.names[area];
      write(layer, x, y - height / 2 + 0.36, sizeToFit(name, 0.4, width - 0.3), name, { class: "caption", "font-weight": 600, fill: ink });
      const ground = [symbol !== "." && words, board.heights[area] && `+${board.heights[area]}`].filter(Boolean).join(", ");
      write(layer, x, y + height / 2 - 0.26, sizeToFit(ground, 0.3, width - 0.3), ground, { class: "caption", fill: ink });
    });
  }

  // A line that would cross the areas between its ends is bent round them.
  join(layer, [one, other], stroke) {
    const [[x1, y1], [x2, y2]] = [this.centres[one], this.centres[other]];
    const [[column, row], [otherColumn, otherRow]] = [this.board.centres[one], this.board.centres[other]];
    const bend = column === otherColumn && Math.abs(row - otherRow) > 1 ? 1.15 : 0;
    const middle = [(x1 + x2) / 2 + (this.isUpright ? 0 : bend * this.width), (y1 + y2) / 2 + (this.isUpright ? bend * this.height : 0)];
    draw(layer, "path", { d: `M${x1} ${y1}Q${middle.join(" ")} ${x2} ${y2}`, fill: "none", "stroke-width": 0.09, ...stroke });
  }

  pointAt(area) {
    return this.centres[area];
  }

  arrange(units) {
    return new Map(units.map((unit) => {
      const [x, y] = this.centres[unit.cell];
      const across = SEAT * ((unit.seat % this.perRow) - (this.perRow - 1) / 2);
      const down = 1.25 + SEAT * Math.floor(unit.seat / this.perRow) - this.height / 2;
      return [unit, { at: [x + across, y + down], size: 1, cells: [unit.cell] }];
    }));
  }
}
