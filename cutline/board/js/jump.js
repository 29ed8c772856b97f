/** A button that moves the control to one stop. */

/** @import { Context, Spec, View } from "./types.js" */

import { make, onChange, stopAt } from "./dom.js";

/**
 * @param {Spec} spec
 * @param {Context} board
 * @returns {View}
 */
export function mount({ label, value }, board) {
  const target = stopAt(board.control.values, value);
  const node = make("button", "cl-button", label);
  node.type = "button";
  node.addEventListener("click", () => {
    board.move(target);
    board.commit();
  });
  const setThere = onChange((/** @type {boolean} */ there) => (node.ariaCurrent = String(there)));
  return { node, update: (stop) => setThere(stop === target) };
}
