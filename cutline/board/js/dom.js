/** Small steps that every view takes. Text is always set as text. */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} [classes]
 * @param {string} [text]
 */
export function make(tag, classes, text) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  if (text) node.textContent = text;
  return node;
}

/**
 * Wrap a setter so that it runs only when its value changes, which keeps a frame's work small.
 * @template T
 * @param {(value: T) => void} set
 * @returns {(value: T) => void}
 */
export function onChange(set) {
  /** @type {T | undefined} */
  let last;
  return (value) => {
    if (value === last) return;
    last = value;
    set(value);
  };
}

/**
 * The index with the least distance. One whose distance is NaN is never chosen.
 * @param {number} length
 * @param {(index: number) => number} distance
 */
export function nearest(length, distance) {
  let best = 0;
  let least = Infinity;
  for (let index = 0; index < length; index++) {
    const found = distance(index);
    if (found < least) [best, least] = [index, found];
  }
  return best;
}

/**
 * @param {number[]} values
 * @param {number} value
 */
export function stopAt(values, value) {
  return nearest(values.length, (index) => Math.abs(values[index] - value));
}
