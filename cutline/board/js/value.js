/** One column's text at the current stop. */

/** @import { Mount } from "./types.js" */

import { make, onChange } from "./dom.js";

/** @type {Mount<"value">} */
export function mount({ texts, values = [], field, reasons }) {
  const text = document.createTextNode("");
  const setText = onChange((/** @type {string} */ shown) => (text.data = shown));
  if (!field) return { node: text, update: (stop) => setText(texts[stop]) };

  const node = make("span");
  node.append(text);
  node.dataset.field = field;
  const setValue = onChange((/** @type {number | null} */ value) =>
    node.setAttribute("data-value", String(value ?? "")),
  );
  const setReason = onChange((/** @type {string} */ reason) => (node.title = reason));
  return {
    node,
    update(stop) {
      setText(texts[stop]);
      setValue(values[stop]);
      if (reasons) setReason(reasons[stop]);
    },
  };
}
