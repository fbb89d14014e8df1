// The controls and the narration.

const script = JSON.parse(element("script").textContent);
const camera = new Camera(element("board"), element("world"), element("rulers"));
let battle, steps, lines, at, stage, timer;

function press(group, chosen) {
  [...element(group).children].forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
}

function openBattle(number) {
  pause();
  battle = script.battles[number];
  steps = battle.fights.flatMap((fight) => fight.steps.map((step, index) => ({ ...step, fight, index })));
  stage = null;
  element("caption").textContent = battle.caption;
  press("battles", number);
  element("fights").replaceChildren();
  steps.forEach((step, index) => {
    if (step.kind === "fight") add(element("fights"), "button", step.fight.name, { onclick: () => seek(index) });
  });
  element("why").disabled = !steps.some((step) => step.why);
  element("narration").replaceChildren();
  lines = steps.map(addLine);
  element("scrubber").max = steps.length - 1;
  show(Math.max(0, steps.findIndex((step) => ["fight", "round"].includes(step.kind))));
}

function addLine(step, index) {
  const indent = `${0.6 * Math.min(step.depth, 6)}em`;
  for (const [choice, ...others] of step.why ?? []) {
    const reason = add(element("narration"), "li", choice, { className: "why" });
    reason.style.marginLeft = indent;
    for (const other of others) add(reason, "div", other);
  }
  const line = add(element("narration"), "li", step.text, { className: `line ${step.kind}`, onclick: () => seek(index) });
  const unit = step.fight.units[step.speaker];
  if (unit) addMark(line, unit, battle.sides.find(({ name }) => name === unit.side));
  line.style.marginLeft = indent;
  return line;
}

function show(index) {
  at = Math.max(0, Math.min(steps.length - 1, index));
  const { fight, round, index: place } = steps[at];
  const isNew = stage?.fight !== fight;
  if (isNew) stage = new Stage(fight, script.boards[fight.board], script.looks, battle.sides, camera);
  // Tokens and the view glide from one step to the next, but not into a new fight.
  element("board").classList.toggle("still", isNew);
  stage.show(place);
  press("fights", battle.fights.indexOf(fight));
  showLine();
  element("scrubber").value = at;
  element("position").textContent = round ? `Round ${round}` : "Start";
}

function showLine() {
  const list = element("narration");
  const line = lines[at];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  line.setAttribute("aria-current", "step");
  // What led to a line is above it, and the reasons for a choice take more room.
  const share = list.classList.contains("explained") ? 0.97 : 0.75;
  list.scrollTop = Math.min(line.offsetTop, line.offsetTop + line.offsetHeight - share * list.clientHeight);
}

function bringIntoView() {
  element("theatre").scrollIntoView({ block: "nearest" });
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
  bringIntoView();
}

function toggle() {
  if (timer) return pause();
  play();
  bringIntoView();
}

function zoom(factor) {
  camera.zoom(factor);
  stage.show(steps[at].index);
}

// A button that is on or off.
function onSwitch(id, change) {
  element(id).onclick = () => {
    const isOn = element(id).getAttribute("aria-pressed") !== "true";
    element(id).setAttribute("aria-pressed", isOn);
    change(isOn);
    seek(at);
  };
}

const isRound = (step) => ["fight", "round", "end"].includes(step.kind);
const KEYS = new Map([
  [" ", toggle],
  ["ArrowLeft", () => seek(at - 1)],
  ["ArrowRight", () => seek(at + 1)],
  ["Home", () => seek(0)],
  ["End", () => seek(steps.length)],
  ["PageUp", () => seek(steps.findLastIndex((step, index) => index < at && isRound(step)))],
  ["PageDown", () => seek(Math.max(at, steps.findIndex((step, index) => index > at && isRound(step))))],
  ["+", () => zoom(1.4)],
  ["-", () => zoom(1 / 1.4)],
]);

for (const [id, key] of Object.entries({ play: " ", back: "ArrowLeft", next: "ArrowRight", "zoom-in": "+", "zoom-out": "-" }))
  element(id).onclick = KEYS.get(key);
element("whole").onclick = () => zoom(0);
element("scrubber").oninput = (event) => seek(Number(event.target.value));
onSwitch("follow", (isOn) => {
  camera.isFollowing = isOn;
  if (isOn) camera.chosenScale = null;
});
onSwitch("why", (isOn) => {
  element("narration").classList.toggle("explained", isOn);
  element("scores").hidden = !isOn;
});
// In a report, the keys are the page's own until the player is clicked.
for (const type of ["keydown", "keyup"]) {
  (document.querySelector("footer") ? element("player") : document).addEventListener(type, (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select") || !KEYS.has(event.key)) return;
    event.preventDefault(); // or Space would also press the button that was clicked last
    if (type === "keydown") KEYS.get(event.key)();
  });
}
for (const button of document.querySelectorAll("[data-battle]")) {
  button.onclick = () => {
    openBattle(Number(button.dataset.battle));
    element("player").focus({ preventScroll: true });
    element("caption").scrollIntoView();
  };
}
// A battle with no name is opened from the finding that it shows. Those come last.
script.battles.forEach(({ name }, number) => name && add(element("battles"), "button", name, { onclick: () => openBattle(number) }));
openBattle(0);

// A phone's height changes as it scrolls, so only a new width lays the board out again.
let width = element("theatre").clientWidth;
addEventListener("resize", () => {
  if (element("theatre").clientWidth !== width) stage = null;
  width = element("theatre").clientWidth;
  show(at);
});
