// Steps through a battle, and returns what a reader would find wrong at each line.
(every) => {
  const byId = (id) => document.getElementById(id);
  const box = (shape) => shape.getBoundingClientRect();
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  const holds = (outer, inner) =>
    inner.left >= outer.left - 1 && inner.right <= outer.right + 1 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const found = { faults: [], labels: 0, smallest: Infinity };
  for (let at = 0; at <= Number(byId("scrubber").max); at += every) {
    byId("scrubber").value = at;
    byId("scrubber").dispatchEvent(new Event("input"));
    const line = document.querySelector("[aria-current]");
    const check = (isSound, fault) => isSound || found.faults.push(`${fault}, at line ${at}: ${line.textContent}`);
    const tokens = [...document.querySelectorAll(".token[display=inline]")];
    const bodies = tokens.map((token) => box(token.querySelector(".body")));
    const marks = tokens.map((token) => token.querySelector(".mark").textContent.toLowerCase());
    check(new Set(marks).size === marks.length, "tokens share letters");
    check(!bodies.some((one, place) => bodies.slice(place + 1).some((other) => overlap(one, other))), "tokens overlap");
    check(holds(box(byId("narration")), box(line)) && holds(screen, box(line)), "the line is out of view");
    check(holds(screen, box(byId("board"))), "the board is off the screen");
    for (const caption of document.querySelectorAll("#board .caption"))
      check(!bodies.some((body) => overlap(box(caption), body)), "an area's name is on a token");
    for (const label of document.querySelectorAll(".label")) {
      const own = tokens.findIndex((token) => token.dataset.unit === label.dataset.unit);
      const [plate, text] = [...label.children].map(box);
      check(overlap(plate, bodies[own]), "a label is off its token");
      check(!bodies.some((body, place) => place !== own && overlap(box(label), body)), "a label is on another token");
      check(text.width <= plate.width, "a label's text is too wide");
      check(holds(box(byId("board")), plate) && holds(box(byId("board")), bodies[own]), "the action is out of view");
      found.labels++;
      found.smallest = Math.min(found.smallest, plate.width);
    }
    if (line.matches(".turn")) {
      const own = tokens.findIndex((token) => line.textContent === `${token.dataset.unit}'s turn`);
      check(own < 0 || holds(box(byId("board")), bodies[own]), "whose turn it is, is out of view");
    }
  }
  return found;
};
