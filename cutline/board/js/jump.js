/** A button that moves the control to one stop. */

/** @import { Mount } from "./types.js" */

import { make, onChange, stopAt } from "./dom.js";
import { pressable } from "./drag.js";

/** @type {Mount<"jump">} */
export function mount({ label, value, resets, pin }, board) {
  const target = stopAt(board.control.values, value);
  const node = make("button", "cl-button", label);
  node.type = "button";
  if (pin) node.dataset.pin = pin;
  pressable(node, board, () => {
    board.move(target);
    board.commit(resets);
  });
  const setThere = onChange((/** @type {boolean} */ there) => (node.ariaCurrent = String(there)));
  return { node, update: (stop) => setThere(stop === target) };
}
