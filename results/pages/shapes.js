// Drawing in SVG. A square or a hex is one unit wide.

const INK = "#22252a";
const FAINT_INK = "#4d525a";
const element = (id) => document.getElementById(id);

function add(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function set(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

function draw(parent, tag, attributes = {}, text = "") {
  const shape = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  shape.textContent = text;
  return parent.appendChild(shape);
}

const typeGauge = document.createElement("canvas").getContext("2d");
typeGauge.font = `bold 16px ${getComputedStyle(document.body).fontFamily}`;

// The size of type, up to `size`, at which a text is no wider than `room`.
function sizeToFit(text, size, room) {
  return Math.min(size, (16 * room) / typeGauge.measureText(text).width);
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
  return points.map(([x, y]) => ({ left: x - across, top: y - down, right: x + across, bottom: y + down })).reduce(union);
}

function union(one, other) {
  return {
    left: Math.min(one.left, other.left), top: Math.min(one.top, other.top),
    right: Math.max(one.right, other.right), bottom: Math.max(one.bottom, other.bottom),
  };
}

function intersection(one, other) {
  return {
    left: Math.max(one.left, other.left), top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right), bottom: Math.min(one.bottom, other.bottom),
  };
}

// The shaft goes under any tokens on its way, and the head over its target.
function drawArrow([under, over], points, colour, isDashed, [fromSize, toSize]) {
  const [[x1, y1], [x2, y2]] = points.slice(-2);
  const length = Math.hypot(x2 - x1, y2 - y1);
  if (length === 0) return;
  const back = (by) => [x2 - (by * (x2 - x1)) / length, y2 - (by * (y2 - y1)) / length];
  const tip = 0.32 * toSize;
  const line = { fill: "none", stroke: colour, "stroke-width": 0.08, "stroke-linejoin": "round" };
  if (isDashed) line["stroke-dasharray"] = "0.14 0.1";
  const shaft = points.length > 2 ? points.slice(0, -1) : [back(Math.max(tip + 0.2, length - 0.38 * fromSize))];
  draw(under, "polyline", { points: [...shaft, back(tip + 0.2)].join(" "), ...line });
  const transform = `translate(${back(tip)}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
  draw(over, "path", { d: "M0 0L-.3 -.16L-.3 .16Z", transform, fill: colour, stroke: "white", "stroke-width": 0.02 });
}
