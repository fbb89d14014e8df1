// One fight on the board, with its legend and its roster.

const ZONE_COLOURS = ["#7b3294", "#00838f", "#b5367a", "#5d7a00"];
const SHAPE_COLOUR = "#f5c400";
const AIMED = ["attack", "action", "reaction", "ability", "damage", "heal", "drain"];

class Stage {
  constructor(fight, board, looks, sides, camera) {
    Object.assign(this, { fight, board, sides, camera });
    const isAreas = board.kind === "areas";
    this.fresh = () => new FightState(fight, isAreas);
    this.state = this.fresh();
    const visited = new Set();
    let largestCrowd = 1;
    for (const step of fight.steps) {
      this.state.advance();
      for (const [index, what, cell] of step.changes) {
        if (what !== "cell") continue;
        visited.add(cell);
        largestCrowd = Math.max(largestCrowd, 1 + (this.state.units[index].seat ?? 0));
      }
    }
    this.layout = isAreas ? new AreaBoard(board, largestCrowd, camera.svg.clientWidth < NARROW) : new CellBoard(board, fight.outlines, [...visited]);
    const zones = new Set(fight.steps.filter((step) => step.zone).map((step) => step.zone[1]));
    this.zoneColours = new Map([...zones].map((name, number) => [name, ZONE_COLOURS[number % ZONE_COLOURS.length]]));
    camera.world.replaceChildren();
    this.layers = Object.fromEntries(["ground", "regions", "bodies", "routes", "attacks", "tokens", "heads", "labels"].map((id) => [id, draw(camera.world, "g", { id })]));
    this.layout.drawGround(this.layers.ground, looks);
    this.tokens = fight.units.map((unit) => drawToken(this.layers.tokens, unit, sides.findIndex(({ name }) => name === unit.side)));
    element("roster").replaceChildren();
    this.cards = fight.units.map((unit) => addCard(unit, this.sideOf(unit)));
    this.fillLegend(looks);
    camera.aimAt(this.layout);
  }

  sideOf(unit) {
    return this.sides.find(({ name }) => name === (unit.thrallOf ?? unit.side));
  }

  show(index) {
    if (this.state.played > index + 1) this.state = this.fresh();
    while (this.state.played <= index) this.state.advance();
    const { units } = this.state;
    const step = this.fight.steps[index];
    const [actor, target] = [units[step.actor], units[step.target]];
    const spots = this.layout.arrange(units.filter(isOnBoard), [actor, target]);
    for (const id of ["regions", "bodies", "routes", "attacks", "heads", "labels"]) this.layers[id].replaceChildren();
    units.forEach((unit, number) => {
      const words = stateInWords(unit, this.board.heights[unit.cell]);
      const cells = spots.get(unit)?.cells ?? [];
      this.tokens[number](unit, spots.get(unit), unit === actor, this.sideOf(unit), words);
      this.cards[number](unit, words);
      if (cells.length > 1) this.shade("bodies", "footprint", cells, INK, isOut(unit) ? 0.06 : 0.18);
    });
    this.layers.ground.querySelectorAll("#doors path").forEach((door, number) => door.setAttribute("class", this.state.openDoors.has(number) ? "open" : "shut"));
    for (const [name, cells] of this.state.zones.values()) this.shade("regions", "zone", cells, this.zoneColours.get(name), 0.3);
    this.shade("regions", "shape", this.state.shape(), SHAPE_COLOUR, 0.5);
    this.showAction(step, actor, target, spots);
    this.follow(index, spots);
  }

  shade(layer, kind, cells, fill, opacity) {
    if (cells.length) draw(this.layers[layer], "path", { class: kind, d: cells.map((cell) => this.layout.outline(cell)).join(""), fill, opacity });
  }

  showAction(step, actor, target, spots) {
    const [from, to] = [spots.get(actor), spots.get(target)];
    if (step.route && from) {
      const way = [...step.route.slice(0, -1).map((cell) => this.layout.pointAt(cell, actor.footprint)), from.at];
      drawArrow([this.layers.routes, this.layers.heads], way, this.sideOf(actor).colour, true, [0, from.size]);
    } else if (from && to && AIMED.includes(step.kind)) {
      drawArrow([this.layers.attacks, this.layers.heads], [from.at, to.at], INK, step.label?.[0] === "miss", [from.size, to.size]);
    }
    const subject = this.state.units[step.subject];
    if (step.label && spots.has(subject)) drawLabel(this.layers.labels, subject, spots.get(subject), step.label);
  }

  follow(index, spots) {
    const { steps } = this.fight;
    const spotsOf = (step) => [step.subject, step.actor, step.target].map((number) => spots.get(this.state.units[number])).filter(Boolean);
    const step = steps[index];
    const cells = [step.route ?? [], this.state.shape(), step.zone?.[2] ?? []].filter((each) => each.length);
    // A line about nobody, such as a round's, looks ahead to whoever is next.
    const next = cells.length ? step : steps.slice(index, index + 50).find((each) => spotsOf(each).length) ?? step;
    const named = spotsOf(next);
    const boxes = named.map(({ at, size }) => boxAround([at], size / 2));
    boxes.push(...[...named.map((spot) => spot.cells), ...cells].map((each) => this.layout.boxOf(each)));
    this.camera.follow(boxes, Math.min(1, ...named.map(({ size }) => size)), Boolean(step.shape || step.zone) && !step.label);
  }

  fillLegend(looks) {
    const { board, fight } = this;
    const legend = element("legend");
    const sample = (symbol, background, words) => {
      const entry = add(legend, "span");
      add(entry, "i", symbol).style.background = background;
      entry.append(words);
    };
    legend.replaceChildren();
    looks.forEach(([words, colour, symbol], look) => {
      if (symbol !== "." && board.looks.includes(look)) sample(symbol === "#" || board.kind === "areas" ? "\u00a0" : symbol, colour, words);
    });
    for (const [name, colour] of this.zoneColours) sample("\u00a0", `${colour}4d`, `zone of ${name}`);
    if (fight.steps.some((step) => step.shape)) sample("\u00a0", `${SHAPE_COLOUR}80`, "area of an ability or a hazard");
    const changes = new Set(fight.steps.flatMap((step) => step.changes.map(([, what]) => what)));
    const notes = [
      [Object.keys(board.heights).length, "+1 is one level above the lowest ground."],
      [board.doors?.length || board.open_doors?.length, "A dashed line is a shut door, and a dotted one an open door."],
      [board.locked_doors?.length, "A thick red line is a locked door."],
      [board.windows.length, `A ${board.kind === "areas" ? "dashed" : "double"} blue line is a window.`],
      [true, "A token's bar is its health, and a yellow badge counts its conditions, or is ! if it is fleeing. A white token is out of the fight, or hidden if its edge is dashed."],
      [changes.has("altitude"), "△ is flying low, ▲ flying high, and ▼ underground."],
      [changes.has("facing"), "A point shows a token's facing."],
    ];
    for (const [applies, text] of notes) if (applies) add(legend, "span", text);
  }
}

// The mark that is on a unit's token, put before a line or a card without becoming part of its text.
function addMark(holder, { mark }, { colour, ink }) {
  holder.dataset.mark = mark;
  holder.style.setProperty("--side", colour);
  holder.style.setProperty("--ink", ink);
}

function addCard(unit, side) {
  const card = add(element("roster"), "div");
  card.style.borderColor = side.colour;
  addMark(add(card, "b", unit.name), unit, side);
  const bar = add(add(card, "span", "", { className: "bar" }), "span");
  bar.style.background = side.colour;
  const state = add(card, "span");
  return (now, words) => {
    card.className = isOut(now) ? "out" : "";
    bar.style.width = `${100 * now.health}%`;
    state.textContent = `${now.side}: ${words}`;
  };
}
