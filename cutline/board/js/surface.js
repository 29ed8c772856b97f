/** A picture that lies along the slider, and can be dragged as the slider can. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";
import { draggable } from "./drag.js";

/** @type {Mount<"surface">} */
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
