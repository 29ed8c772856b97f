/** A button that passes a lesson's words, for a screen too narrow to show the picture beside them. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";

/** @type {Mount<"skip">} */
export function mount({ label }, board) {
  const node = make("button", "cl-button cl-skip", label);
  node.type = "button";
  node.addEventListener("click", () => {
    board.root.querySelector(".cl-stage")?.scrollIntoView();
    const slider = board.root.querySelector('[role="slider"]');
    if (slider instanceof HTMLElement) slider.focus({ preventScroll: true });
  });
  return { node };
}
