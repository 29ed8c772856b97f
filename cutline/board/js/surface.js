/** A picture that lies along the slider, and can be dragged as the slider can. */

/** @import { Context, Spec, View } from "./types.js" */

import { make } from "./dom.js";
import { draggable } from "./drag.js";

/**
 * @param {Spec} spec
 * @param {Context} board
 * @returns {View}
 */
export function mount({ child }, board) {
  const node = make("div", "cl-surface");
  node.append(board.build(child));
  const last = board.control.values.length - 1;
  draggable(node, board, () => {
    const { left, width } = node.getBoundingClientRect();
    return ({ clientX }) => Math.round(((clientX - left) / width) * last);
  });
  return { node };
}
