/** A crowd on a canvas. A move repaints only those who change, so a thousand cost little. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";
import { ICONS } from "./person.js";
import { themed } from "./theme.js";

// So few are easy to overlook, so each gets a ring.
const MOST_RINGED = 5;

/**
 * `runs` gives each outcome's number of people, who take the `places` in order.
 * @type {Mount<"crowd">}
 */
export function mount({ runs, places, label, ringed }, board) {
  const node = make("div", "cl-crowd");
  const canvas = node.appendChild(make("canvas"));
  const rings = Array.from({ length: MOST_RINGED }, () => node.appendChild(make("i", "cl-ring")));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.role = "img";
  /** @type {Record<string, HTMLCanvasElement>} */
  let stamps = {};
  /** @type {string[]} */
  let painted = [];
  let [across, pitch] = [0, 0];

  /** @param {number} place */
  const corner = (place) => [(place % across) * pitch, Math.floor(place / across) * pitch];

  /** @param {number} stop */
  const update = (stop) => {
    canvas.ariaLabel = label[stop];
    if (!pitch) return;
    let next = 0;
    for (const { outcome, count } of runs) {
      if (outcome === ringed) ring(next, count[stop] <= MOST_RINGED ? count[stop] : 0);
      for (const end = next + count[stop]; next < end; next++) {
        if (painted[next] === outcome) continue;
        painted[next] = outcome;
        const [left, top] = corner(places[next]);
        pen.clearRect(left, top, pitch, pitch);
        pen.drawImage(stamps[outcome], left, top);
      }
    }
  };

  /** @type {(first: number, count: number) => void} */
  const ring = (first, count) => {
    rings.forEach((each, index) => {
      each.hidden = index >= count;
      if (each.hidden) return;
      const [left, top] = corner(places[first + index]).map((at) => at / devicePixelRatio);
      each.style.transform = `translate(${left}px, ${top}px)`;
    });
  };

  const fit = () => {
    const [width, height] = [node.clientWidth, node.clientHeight].map((n) => n * devicePixelRatio);
    if (!width) return;
    /** @param {number} columns */
    const pitchOf = (columns) =>
      Math.floor(Math.min(width / columns, height / Math.ceil(places.length / columns)));
    across = [50, 40, 32].reduce((best, each) => (pitchOf(each) > pitchOf(best) ? each : best));
    pitch = pitchOf(across);
    [canvas.width, canvas.height] = [across * pitch, Math.ceil(places.length / across) * pitch];
    node.style.setProperty("--person", `${pitch / devicePixelRatio}px`);
    node.style.setProperty("--across", String(across));
    node.style.setProperty("--down", String(canvas.height / pitch));
    stamps = Object.fromEntries(runs.map(({ outcome }) => [outcome, stamp(outcome, pitch, node)]));
    painted = [];
    update(board.stop());
  };
  for (const each of rings) each.hidden = true;
  const sizes = new ResizeObserver(fit);
  sizes.observe(node);
  return { node, update, restyle: fit, destroy: () => sizes.disconnect() };
}

/**
 * One person, as the stylesheet draws `.cl-person`.
 * @param {string} outcome
 * @param {number} size
 * @param {HTMLElement} within
 */
function stamp(outcome, size, within) {
  const [color, paper] = themed(
    { color: [`var(--cl-${outcome})`, "var(--cl-paper)"] },
    within,
  ).color;
  const canvas = Object.assign(make("canvas"), { width: size, height: size });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(size / 20, size / 20);
  Object.assign(pen, { fillStyle: color, strokeStyle: color, lineWidth: 2.4 });
  if (outcome === "fn") pen.strokeRect(1.7, 1.7, 16.6, 16.6);
  if (outcome === "tn") pen.globalAlpha = 0.6;
  if (outcome === "tp" || outcome === "fp") {
    pen.roundRect(0.5, 0.5, 19, 19, outcome === "tp" ? 2 : 10);
    pen.fill();
    pen.fillStyle = paper;
  }
  pen.fill(new Path2D(ICONS.person));
  return canvas;
}
