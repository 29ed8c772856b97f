/** A box whose typed text goes to Python, which alone reads numbers. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";

/** @type {Mount<"entry">} */
export function mount({ label, name, text = "", texts, fixed }, board) {
  const { send } = board;
  if (!send) return { node: make("span", "", fixed) };

  const input = make("input");
  input.autocomplete = "off";
  input.spellcheck = false;
  const node = make("label", "cl-entry");
  node.append(make("span", "", label), input);
  node.dataset.entry = name;

  let isTyping = false;
  /** @param {number} stop */
  const update = (stop) => {
    const shown = texts ? texts[stop] : text;
    if (!isTyping && input.value !== shown) input.value = shown;
  };
  input.addEventListener("input", () => {
    isTyping = true;
  });
  input.addEventListener("blur", () => {
    isTyping = false;
  });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("change", () => {
    isTyping = false;
    if (input.value.trim()) send(name, input.value);
    else update(board.stop());
  });
  return { node, update };
}
