/** Two classes' scores on the slider's axis. Each handle divides them, and the bar that it is in. */

/** @import { Mount } from "./types.js" */

import { make, onChange } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
// In the drawing's own units, which are stretched to the track.
const [WIDTH, HEIGHT, GAP, WIDEST, LOWEST] = [1000, 100, 1.6, 28, 3];

/** @type {Mount<"histograms">} */
export function mount({ positions, edges, leastWidth, classes }, board) {
  const node = make("div", "cl-histograms");
  const last = positions.length - 1;

  const halves = classes.map(({ flagged, regions }) => {
    /** @type {(from: number, to: number) => number} */
    const height = (from, to) =>
      Math.abs(flagged[to] - flagged[from]) / Math.max(positions[to] - positions[from], leastWidth);
    const tallest = Math.max(...edges.slice(1).map((to, at) => height(edges[at], to)));

    /** @type {(from: number, to: number) => string} */
    const bar = (from, to) => {
      const share = Math.min(height(from, to) / tallest, 1);
      if (!share) return "";
      const room = (positions[to] - positions[from]) * WIDTH;
      const width = Math.min(Math.max(room - GAP, room / 2), WIDEST);
      const left = positions[from] * WIDTH + (room - width) / 2;
      const top = HEIGHT - Math.max(share * HEIGHT, LOWEST);
      return `M${left.toFixed(1)} ${HEIGHT}V${top.toFixed(1)}h${width.toFixed(1)}V${HEIGHT}z`;
    };

    const drawing = document.createElementNS(SVG, "svg");
    drawing.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    drawing.setAttribute("preserveAspectRatio", "none");
    const labels = make("div", "cl-region-names");
    const parts = regions.map((each) => {
      const label = /** @type {HTMLElement} */ (board.build(each));
      const path = document.createElementNS(SVG, "path");
      path.dataset.of = label.dataset.of;
      labels.append(label);
      drawing.append(path);
      return { label, draw: onChange((/** @type {string} */ d) => path.setAttribute("d", d)) };
    });
    const half = make("div", "cl-half");
    half.append(labels, drawing);
    node.append(half);

    /** @param {number[]} borders The stops between which each region lies. */
    return (borders) =>
      parts.forEach(({ label, draw }, at) => {
        const [from, to] = [borders[at], borders[at + 1]];
        const ends = [from, ...edges.filter((edge) => from < edge && edge < to), to];
        draw(ends.map((end, place) => (place ? bar(ends[place - 1], end) : "")).join(""));
        label.style.flexBasis = `${(positions[to] - positions[from]) * 100}%`;
      });
  });

  const redraw = () => {
    const cuts = handles.map((each) => each.stop()).sort((a, b) => a - b);
    for (const draw of halves) draw([0, ...cuts, last]);
  };
  const handles = classes[0].regions.slice(1).map((_, control) => board.follow({ control }, redraw));
  return { node };
}
