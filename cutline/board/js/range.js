/** A dot on a line: an estimate and its interval, each placed from 0 to 1. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";

/**
 * The dot, the line and the axis are three backgrounds. A table holds dozens of these, and moving
 * a background only paints, where CSS variables restyle slowly and transforms lay the cell out.
 * @type {Mount<"range">}
 */
export function mount({ at, low, high }) {
  const node = make("span", "cl-estimate");
  return {
    node,
    update(stop) {
      const [from, to, middle] = [low, high, at].map((each) => each[stop] ?? 0);
      const [width, dot] = [to - from, at[stop] === null ? 0 : 9];
      // A position is a share of the room that the image leaves.
      const start = width < 1 ? from / (1 - width) : 0;
      node.style.backgroundSize = `${dot}px 9px, ${100 * width}% 3px, 100% 1px`;
      node.style.backgroundPositionX = `${100 * middle}%, ${100 * start}%, 0`;
    },
  };
}
