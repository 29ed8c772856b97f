/** An element with children, from which sentences, tables, tiles and bars are all made. */

/** @import { Context, Mount } from "./types.js" */

import { make, onChange } from "./dom.js";
import { pressable } from "./drag.js";

/** @type {Mount<"element">} */
export function mount(spec, board) {
  /** @type {HTMLElement} */
  const node = make(spec.tag, spec.classes);
  for (const [name, value] of Object.entries(spec.attrs ?? {})) node.setAttribute(name, value);
  for (const child of spec.children) {
    node.append(typeof child === "string" ? child : board.build(child));
  }
  if (spec.lights) light(node, spec.lights);
  const { action } = spec;
  if (action && board.send) press(node, board, () => board.send?.(...action));
  if (!spec.when && !spec.variables) return { node };

  const setShown = onChange((/** @type {number} */ shown) => (node.hidden = !shown));
  const variables = Object.entries(spec.variables ?? {}).map(([name, values]) => ({
    values,
    set: onChange((value) => node.style.setProperty(`--${name}`, String(value ?? 0))),
  }));
  return {
    node,
    update(stop) {
      if (spec.when) setShown(spec.when[stop]);
      for (const { values, set } of variables) set(values[stop]);
    },
  };
}

/**
 * @param {HTMLElement} node
 * @param {string} cells
 */
function light(node, cells) {
  const root = () => node.closest(".cl-board");
  node.tabIndex = 0;
  for (const type of ["pointerenter", "focusin"]) {
    node.addEventListener(type, () => root()?.setAttribute("data-lit", cells));
  }
  for (const type of ["pointerleave", "focusout"]) {
    node.addEventListener(type, () => root()?.removeAttribute("data-lit"));
  }
}

/**
 * @param {HTMLElement} node
 * @param {Context} board
 * @param {() => void} act
 */
function press(node, board, act) {
  pressable(node, board, act);
  if (node instanceof HTMLButtonElement) return;
  node.role = "button";
  node.tabIndex = 0;
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  });
}
