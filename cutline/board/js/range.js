/** A dot on a line: an estimate and its interval, each placed from 0 to 1. */

/** @import { Spec, View } from "./types.js" */

import { make, onChange } from "./dom.js";

/**
 * A table holds dozens of these. Transforms cost a fraction of the restyling that variables do.
 * @param {Spec} spec
 * @returns {View}
 */
export function mount({ at, low, high }) {
  const node = make("span", "cl-range");
  const [setLine, setDot] = ["cl-range-line", "cl-range-dot"].map((name) => {
    const { style } = node.appendChild(make("span", name));
    return onChange((/** @type {string} */ transform) => (style.transform = transform));
  });
  return {
    node,
    update(stop) {
      const missing = at[stop] === null;
      setLine(missing ? "scale(0)" : `translateX(${100 * low[stop]}%) scaleX(${high[stop] - low[stop]})`);
      setDot(missing ? "scale(0)" : `translateX(${100 * at[stop]}%)`);
    },
  };
}
