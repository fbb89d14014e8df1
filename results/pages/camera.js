// The part of the board that is in view: following the action, zooming and panning.

// In pixels, for the square of a token.
const [SMALLEST_TOKEN, USUAL_TOKEN, LARGEST_TOKEN, CLOSEST_ZOOM] = [32, 40, 72, 200];
const SMALLEST_ON_A_WIDE_SCREEN = 24; // which is worth it, to see the whole fight at once
const SMALLEST_IN_AN_OVERVIEW = 12; // of an area that is laid, on a line with no label
const NARROW = 520;
const RULER = 20;
const MARGIN = 0.6; // kept round the action, in cells

class Camera {
  constructor(svg, world, rulers) {
    Object.assign(this, { svg, world, rulers, isFollowing: true });
    this.listen();
  }

  aimAt(layout) {
    const { left, top, right, bottom } = layout.foughtOn;
    this.layout = layout;
    this.inset = layout.rowHeight ? RULER : 0;
    this.chosenScale = null;
    const scale = Math.max(USUAL_TOKEN, Math.min(LARGEST_TOKEN, this.room()[0] / (right - left)));
    this.svg.style.setProperty("--wanted", `${Math.ceil(scale * (bottom - top)) + this.inset + 2}px`);
    const least = this.svg.clientWidth < NARROW ? SMALLEST_TOKEN : SMALLEST_ON_A_WIDE_SCREEN;
    const fitted = [layout.extent, layout.foughtOn].map((box) => this.scaleToFit(box)).find((each) => each >= least);
    this.usualScale = Math.min(LARGEST_TOKEN, fitted ?? USUAL_TOKEN);
    this.move([(left + right) / 2, (top + bottom) / 2], this.usualScale);
  }

  room() {
    return [this.svg.clientWidth - this.inset, this.svg.clientHeight - this.inset].map((each) => Math.max(1, each));
  }

  scaleToFit({ left, top, right, bottom }) {
    const [width, height] = this.room();
    return Math.min(width / (right - left), height / (bottom - top));
  }

  // Bring the first box into view, and as many of the others as fit while the tokens can be read.
  follow(boxes, tokenSize, isOverview) {
    if (!this.isFollowing || !boxes.length) return;
    const legible = Math.min(this.usualScale, SMALLEST_TOKEN) * Math.max(1, 0.85 / tokenSize);
    const least = this.chosenScale ?? (isOverview ? SMALLEST_IN_AN_OVERVIEW : legible);
    const focus = boxes.reduce((all, box) => (this.scaleToFit(union(all, box)) >= least ? union(all, box) : all));
    const scale = Math.min(this.chosenScale ?? Math.max(least, this.usualScale), this.scaleToFit(focus));
    const ends = [[focus.left, focus.right], [focus.top, focus.bottom]];
    const centre = this.room().map((pixels, axis) => {
      const [low, high] = ends[axis];
      const slack = pixels / scale / 2 - (high - low) / 2 - MARGIN;
      return Math.abs((low + high) / 2 - this.centre[axis]) <= slack ? this.centre[axis] : (low + high) / 2;
    });
    this.move(centre, scale);
  }

  move(centre, scale) {
    const { left, top, right, bottom } = this.layout.extent;
    const room = this.room();
    this.scale = scale;
    this.centre = [[left, right], [top, bottom]].map(([low, high], axis) => {
      const half = Math.min(room[axis] / scale, high - low) / 2;
      return Math.max(low + half, Math.min(high - half, centre[axis]));
    });
    const [x, y] = room.map((pixels, axis) => this.inset + pixels / 2 - scale * this.centre[axis]);
    this.world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    // While the board fits from top to bottom, a finger on it scrolls the page.
    this.svg.style.touchAction = scale * (bottom - top) > room[1] + 1 ? "none" : "pan-y";
    this.drawRulers(x, y);
  }

  // The narration names cells by column and row.
  drawRulers(x, y) {
    this.rulers.replaceChildren();
    if (!this.inset) return;
    const { board, rowHeight } = this.layout;
    const [width, height] = this.room();
    const every = [1, 2, 5, 10, 20, 50].find((each) => each * this.scale >= 24) ?? 100;
    draw(this.rulers, "rect", { width: "100%", height: RULER, fill: "white" });
    draw(this.rulers, "rect", { width: RULER, height: "100%", fill: "white" });
    const mark = (count, start, gap, pixels, where) => {
      for (let number = 0; number < count; number += every) {
        const at = start + gap * number;
        if (at > RULER + 8 && at < RULER + pixels - 10) draw(this.rulers, "text", where(at), number);
      }
    };
    mark(board.columns, x, this.scale, width, (at) => ({ x: at, y: RULER / 2 }));
    mark(board.looks.length / board.columns, y, this.scale * rowHeight, height, (at) => ({ x: RULER / 2, y: at }));
  }

  // `about` is the point that stays still, in pixels from the middle of the view.
  zoom(factor, about = [0, 0]) {
    const widest = Math.min(this.usualScale, this.scaleToFit(this.layout.extent));
    this.chosenScale = Math.max(widest, Math.min(CLOSEST_ZOOM, this.scale * factor));
    const shift = 1 / this.scale - 1 / this.chosenScale;
    this.move(this.centre.map((part, axis) => part + about[axis] * shift), this.chosenScale);
  }

  pan(across, down) {
    this.move([this.centre[0] - across / this.scale, this.centre[1] - down / this.scale], this.scale);
  }

  fromMiddle(x, y) {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    return [x - left - (width + this.inset) / 2, y - top - (height + this.inset) / 2];
  }

  listen() {
    const { svg } = this;
    const pointers = new Map();
    svg.onpointerdown = (event) => {
      if (event.button !== 0) return;
      pointers.set(event.pointerId, [event.clientX, event.clientY]);
      svg.setPointerCapture(event.pointerId);
      svg.classList.add("held");
    };
    svg.onpointerup = svg.onpointercancel = (event) => {
      pointers.delete(event.pointerId);
      svg.classList.toggle("held", pointers.size > 0);
    };
    svg.onpointermove = ({ pointerId, clientX: x, clientY: y }) => {
      if (!pointers.has(pointerId)) return;
      const [lastX, lastY] = pointers.get(pointerId);
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      pointers.set(pointerId, [x, y]);
      if (!other) return this.pan(x - lastX, y - lastY);
      const span = (fromX, fromY) => Math.max(1, Math.hypot(fromX - other[0], fromY - other[1]));
      this.zoom(span(x, y) / span(lastX, lastY), this.fromMiddle(...other));
    };
    // The wheel alone scrolls the page. A pinch on a trackpad comes as the wheel with Ctrl.
    svg.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), this.fromMiddle(event.clientX, event.clientY));
    }, { passive: false });
  }
}
