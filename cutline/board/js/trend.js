/** A figure for each period, as dots on a line with their intervals. Heights run from 0 to 100. */

/** @import { Mount } from "./types.js" */

import { onChange } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const PARTS = /** @type {const} */ (["spread", "line", "guessed-line", "dots", "rings", "holes"]);

/**
 * Six paths draw any number of periods, so a frame costs the same for 52 weeks as for 12 months.
 * A dot is a stroke of no length with round ends, which stays round when the drawing is stretched.
 * @type {Mount<"trend">}
 */
export function mount({ at, low, high, estimated }) {
  const node = document.createElementNS(SVG, "svg");
  node.setAttribute("class", "cl-trend");
  node.setAttribute("viewBox", `0 0 ${estimated.length} 100`);
  node.setAttribute("preserveAspectRatio", "none");
  node.ariaHidden = "true";
  const setters = PARTS.map((part) => {
    const path = node.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("class", `cl-trend-${part}`);
    return onChange((/** @type {string} */ steps) => path.setAttribute("d", steps));
  });
  return {
    node,
    update(stop) {
      const steps = { spread: "", line: "", "guessed-line": "", dots: "", rings: "", holes: "" };
      let last = "";
      for (const [period, height] of at[stop].entries()) {
        const here = height === null ? "" : `${period + 0.5} ${100 - height}`;
        const [from, to] = [low?.[stop][period] ?? null, high?.[stop][period] ?? null];
        const isGuess = estimated[period];
        if (from !== null && to !== null) steps.spread += `M${period + 0.5} ${100 - from}V${100 - to}`;
        if (here && last) steps[isGuess ? "guessed-line" : "line"] += `M${last}L${here}`;
        if (here) steps[isGuess ? "rings" : "dots"] += `M${here}h0`;
        last = here;
      }
      steps.holes = steps.rings;
      for (const [place, part] of PARTS.entries()) setters[place](steps[part]);
    },
  };
}
