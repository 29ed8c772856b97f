/** A button that moves the control to one stop. */

/** @import { Mount } from "./types.js" */

import { make, onChange, stopAt } from "./dom.js";

/** @type {Mount<"jump">} */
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
