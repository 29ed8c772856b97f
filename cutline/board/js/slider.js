/** The control's track and thumb. */

/** @import { Mount } from "./types.js" */

import { make, nearest } from "./dom.js";
import { draggable } from "./drag.js";

// Keys repeat quickly, so Python hears only where they come to rest.
const KEY_REST_MS = 250;

/** @type {Mount<"slider">} */
export function mount({ positions, ticks, marks, shaded, underlined, ridesOn }, board) {
  const { name, values, spoken } = board.control;
  const last = values.length - 1;
  const node = make("div", "cl-slider");
  node.role = "slider";
  node.tabIndex = 0;
  node.ariaLabel = name;
  node.ariaValueMin = String(values[0]);
  node.ariaValueMax = String(values[last]);
  node.classList.toggle("cl-marked", marks.length > 0);
  // On a phone two names this close would run into each other, so one goes above the other.
  node.classList.toggle("cl-stacked", Math.abs(marks[0]?.[0] - marks[1]?.[0]) < 0.3);

  /** @param {number} at */
  const isJustBeforeAnother = (at) => marks.some(([other]) => other > at && other - at < 0.1);

  /** @type {(classes: string, from: number, to?: number, text?: string) => HTMLElement} */
  const place = (classes, from, to, text) => {
    const part = make("span", classes, text);
    part.style.setProperty("--at", String(from));
    if (to !== undefined) part.style.width = `${(to - from) * 100}%`;
    node.append(part);
    return part;
  };
  place("cl-track", 0, 1);
  for (const [from, to] of shaded) place("cl-shaded", from, to);
  for (const [from, to] of underlined) place("cl-underlined", from, to);
  for (const [at, text] of ticks) place("cl-tick", at, undefined, text);
  for (const [at, text] of marks) {
    const mark = place("cl-flag", at, undefined, text);
    mark.dataset.name = text;
    mark.classList.toggle("cl-leftward", at > 0.72 || (at > 0.15 && isJustBeforeAnother(at)));
  }
  if (ridesOn) {
    node.classList.add("cl-riding");
    node.append(board.build(ridesOn));
  }
  const carriage = place("cl-carriage", 0, 1);
  carriage.append(make("span", "cl-thumb"));

  /** @param {number} position */
  const stopNear = (position) => nearest(last + 1, (i) => Math.abs(positions[i] - position));

  draggable(node, board, () => {
    const { left, width } = node.getBoundingClientRect();
    return ({ clientX }) => {
      const position = (clientX - left) / width;
      return position >= 1 ? last : stopNear(position);
    };
  });

  let resting = 0;
  node.addEventListener("keydown", (event) => {
    const stop = board.stop();
    /** @type {Record<string, number>} */
    const targets = {
      ArrowRight: stop + 1,
      ArrowUp: stop + 1,
      ArrowLeft: stop - 1,
      ArrowDown: stop - 1,
      PageUp: Math.max(stop + 1, stopNear(positions[stop] + 0.1)),
      PageDown: Math.min(stop - 1, stopNear(positions[stop] - 0.1)),
      Home: 0,
      End: last,
    };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    board.move(targets[event.key]);
    clearTimeout(resting);
    resting = window.setTimeout(board.commit, KEY_REST_MS);
  });
  node.addEventListener("blur", () => board.commit());

  return {
    node,
    update(stop) {
      carriage.style.transform = `translateX(${positions[stop] * 100}%)`;
      node.ariaValueNow = String(values[stop]);
      node.ariaValueText = spoken[stop];
    },
  };
}
