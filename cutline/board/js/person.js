/** One case as a small picture. Positives are square, and flagged cases are filled in. */

/** @import { Mount } from "./types.js" */

import { make, onChange } from "./dom.js";

const SVG_SPACE = "http://www.w3.org/2000/svg";

/** @type {Record<string, string>} Each is drawn in a box of 20 by 20. */
export const ICONS = {
  person:
    "M10 3.4a3.1 3.1 0 1 0 0 6.2a3.1 3.1 0 1 0 0-6.2zM4.8 16c0-3.4 2-5.4 5.2-5.4s5.2 2 5.2 5.4z",
  email: "M4 5.6h12L10 10.4zM4 7.2l6 4.8l6-4.8v7.2H4z",
  card: "M4 5.8h12v1.9H4zM4 9.1h12v5.1H4zm1.6 2.2v1.3h3.6v-1.3z",
};

/**
 * Its look follows its `data-of`, which names an outcome.
 * @param {string} icon
 */
export function portrait(icon) {
  const node = make("span", "cl-person");
  const picture = node.appendChild(document.createElementNS(SVG_SPACE, "svg"));
  picture.setAttribute("viewBox", "0 0 20 20");
  picture.appendChild(document.createElementNS(SVG_SPACE, "path")).setAttribute("d", ICONS[icon]);
  node.ariaHidden = "true";
  return node;
}

/** @type {Mount<"person">} */
export function mount({ icon, outcome, outcomes = [] }) {
  const node = portrait(icon);
  const setOutcome = onChange((/** @type {string} */ name) => (node.dataset.of = name));
  return { node, update: (stop) => setOutcome(outcome ?? outcomes[stop]) };
}
