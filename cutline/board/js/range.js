/** A dot on a line: an estimate and its interval, each placed from 0 to 1. */

/** @import { Spec, View } from "./types.js" */

import { make } from "./dom.js";

/**
 * The dot, the line and the axis are three backgrounds. A table holds dozens of these, and moving
 * a background only paints, where CSS variables restyle slowly and transforms lay the cell out.
 * @param {Spec} spec
 * @returns {View}
 */
export function mount({ at, low, high }) {
  const node = make("span", "cl-estimate");
  return {
    node,
    update(stop) {
      const [width, dot] = [high[stop] - low[stop], at[stop] === null ? 0 : 9];
      // A position is a share of the room that the image leaves.
      const start = width < 1 ? low[stop] / (1 - width) : 0;
      node.style.backgroundSize = `${dot}px 9px, ${100 * width}% 3px, 100% 1px`;
      node.style.backgroundPositionX = `${100 * at[stop]}%, ${100 * start}%, 0`;
    },
  };
}
