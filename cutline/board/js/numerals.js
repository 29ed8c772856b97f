/** The few numbers that are worked out in the browser, written as Python writes them. */

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const cents = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

/** @param {number} value */
export const count = (value) => (Math.abs(value) >= 100 ? whole : short).format(value);

/** @param {number} share Rounding never turns a little into none, or nearly all into all. */
export function percent(share) {
  if (share <= 1e-12 || share >= 1 - 1e-12) return `${Math.round(Math.abs(share) * 100)}%`;
  let places = 1;
  while (Number((share * 100).toFixed(places)) % 100 === 0) places++;
  return `${(share * 100).toFixed(places)}%`;
}

/** @type {(value: number, currency: [string, string]) => string} */
export function money(value, [before, after]) {
  const size = Math.abs(value);
  const hasCents = size >= 0.01 && size < 1000 && Math.abs(size - Math.round(size)) > 1e-9;
  return (value < 0 ? "−" : "") + before + (hasCents ? cents.format(size) : count(size)) + after;
}

/**
 * A number that is not negative, as "€4,000", "4 000" or "0,5". NaN for anything else, and for
 * "6.000", which is six or six thousand.
 * @param {string} typed
 */
export function read(typed) {
  const text = typed.replace(/[\p{Sc}\s'’]/gu, "");
  if (/^[1-9]\d{0,2}\.000$|^\d+(\.\d{3}){2,}$/.test(text)) return NaN;
  const hasThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const digits = text.replaceAll(",", hasThousands ? "" : ".");
  return /^(\d{1,15}\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : NaN;
}
