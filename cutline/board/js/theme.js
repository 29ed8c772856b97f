/** Giving a figure the colours of the page that it is on. */

import { make } from "./dom.js";

/**
 * A copy of a figure, or of any part of one, with each `var(--name)` colour worked out.
 * @param {any} figure
 * @param {HTMLElement} within
 * @param {"light"} [scheme] The page's own, unless given.
 */
export function themed(figure, within, scheme) {
  const swatch = make("span");
  swatch.hidden = true;
  if (scheme) swatch.style.colorScheme = scheme;
  within.append(swatch);
  /** @type {Map<string, string | undefined>} */
  const known = new Map();

  /** @param {string} color */
  const resolve = (color) => {
    if (!known.has(color)) {
      swatch.style.color = color;
      known.set(color, getComputedStyle(swatch).color);
    }
    return known.get(color);
  };
  /** @type {(part: any, key: string) => any} */
  const copy = (part, key) => {
    const isColor = key.includes("color");
    if (typeof part === "string") return isColor && part.startsWith("var(") ? resolve(part) : part;
    if (part === null || typeof part !== "object") return part;
    if (Array.isArray(part)) return part.map((each) => copy(each, key));
    return Object.fromEntries(Object.entries(part).map(([name, each]) => [name, copy(each, name)]));
  };
  const result = copy(figure, "");
  swatch.remove();
  return result;
}
