// A fight's state after some of its steps.

const isOnBoard = (unit) => unit.cell !== undefined && unit.status !== "fled";
const isOut = (unit) => ["down", "dead", "surrendered", "fled"].includes(unit.status);

const ALTITUDES = { "in reach": ["△", "flying low"], high: ["▲", "flying high"], underground: ["▼", "underground"] };

class FightState {
  constructor(fight, hasSeats) {
    this.fight = fight;
    this.hasSeats = hasSeats;
    this.played = 0;
    this.units = fight.units.map((unit) => ({ ...unit, health: 1, footprint: 1, status: "fighting", conditions: new Map() }));
    this.openDoors = new Set();
    this.zones = new Map();
  }

  advance() {
    const step = this.fight.steps[this.played++];
    for (const [index, what, value] of step.changes) {
      const unit = this.units[index];
      if (what === "status") unit.thrallOf = null;
      if (what === "cell" && this.hasSeats && unit.cell !== value) unit.seat = this.freeSeat(value);
      if (what !== "condition") unit[what] = value;
      else if (value[1] > 0) unit.conditions.set(...value);
      else unit.conditions.delete(value[0]);
    }
    if (step.opens !== undefined) this.openDoors.add(step.opens);
    if (step.zone) this.zones.set(step.zone[0], step.zone.slice(1));
  }

  // A unit keeps its seat in an area while others come and go.
  freeSeat(area) {
    const taken = new Set(this.units.filter((unit) => isOnBoard(unit) && unit.cell === area).map((unit) => unit.seat));
    let seat = 0;
    while (taken.has(seat)) seat++;
    return seat;
  }

  // A shape stays for as long as the lines under it tell what it did.
  shape() {
    let depth = Infinity;
    for (let index = this.played - 1; index >= 0 && depth > 0; index--) {
      const step = this.fight.steps[index];
      if (step.depth < depth && step.shape) return step.shape;
      depth = Math.min(depth, step.depth);
    }
    return [];
  }
}

function stateInWords(unit, height) {
  if (unit.cell === undefined) return "yet to join";
  const conditions = [...unit.conditions].map(([name, stacks]) => (stacks > 1 ? `${name} ${stacks}` : name));
  const place = [ALTITUDES[unit.altitude]?.[1], height && `at height +${height}`];
  const doing = [unit.status !== "fighting" && unit.status, unit.thrallOf && `fighting for ${unit.thrallOf}`, unit.stance];
  const states = isOut(unit) ? [unit.status] : [...doing, ...place, ...conditions];
  return [unit.healthText ?? "100%", ...states].filter(Boolean).join(", ");
}
