/**
 * A figure that depends on two controls. A table of every pair would grow with the square of the
 * stops, so each term comes as two arrays, one for each control, whose entries are added.
 */

/** @import { Mount, Views } from "./types.js" */

import { make, onChange } from "./dom.js";
import { count, percent } from "./numerals.js";

const [Z, DASH] = [1.959963984540054, "—"];

/** @type {(share: number, cases: number) => number} The lower end of Wilson's interval. */
function lowest(share, cases) {
  const pull = Z ** 2 / 2 / cases;
  return share ** 2 / (share + pull + Math.sqrt(2 * pull * share * (1 - share) + pull ** 2));
}

/** @type {Record<Views["paired"]["show"], (value: number, of: number) => string>} */
const SHOW = {
  count,
  percent,
  interval: (share, of) => `${percent(lowest(share, of))} to ${percent(1 - lowest(1 - share, of))}`,
};

/** @type {Mount<"paired">} */
export function mount({ term, over, show, field, around: [before, after] }, board) {
  const node = make("span");
  if (field) node.dataset.field = field;
  // A new text node in each frame would make the browser test every `:has()` again.
  const text = node.appendChild(document.createTextNode(""));
  const setText = onChange((/** @type {string} */ shown) => (text.data = shown));

  const update = () => {
    /** @param {number[][]} parts */
    const sum = (parts) => parts[0][handles[0].stop()] + parts[1][handles[1].stop()];
    const of = over ? sum(over) : 1;
    const value = sum(term) / of;
    const sign = value < 0 ? "−" : "";
    setText(
      Number.isFinite(value) ? sign + before + SHOW[show](Math.abs(value), of) + after : DASH,
    );
    if (field) node.dataset.value = Number.isFinite(value) ? String(value) : "";
  };
  const handles = [0, 1].map((control) => board.follow({ control }, update));
  return { node };
}
