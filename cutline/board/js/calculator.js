/** The course's calculator. It knows no metric: it works out the formulas that Python has written. */

import { count, percent } from "./numerals.js";

const RATES = ["recall", "specificity", "prevalence", "total"];

/**
 * The value of a formula such as "{tp} / √({tp} + {fp})".
 * @type {(formula: string, values: Record<string, number>) => number}
 */
export function workOut(formula, values) {
  const tokens = [...(formula.match(/\{\w+\}|[\d.]+|\S/g) ?? [])];
  /** @param {string} sign */
  const takes = (sign) => tokens[0] === sign && tokens.shift();
  /** @returns {number} */
  const factor = () => {
    if (takes("√")) return Math.sqrt(factor());
    const token = tokens.shift() ?? "";
    const value = token === "(" ? sum() : (values[token.slice(1, -1)] ?? Number(token));
    if (token === "(") takes(")");
    return takes("²") ? value ** 2 : value;
  };
  const product = () => {
    let value = factor();
    while (["×", "/"].includes(tokens[0])) {
      value = tokens.shift() === "×" ? value * factor() : value / factor();
    }
    return value;
  };
  const sum = () => {
    let value = product();
    while (["+", "−"].includes(tokens[0])) value += (tokens.shift() === "+" ? 1 : -1) * product();
    return value;
  };
  return sum();
}

/** @type {(value: number, kind?: string) => string} */
function worded(value, kind) {
  if (kind === "share") return percent(value);
  if (kind !== "index") return count(value);
  // Rounding never turns a little into none, or nearly all into all.
  const isNearAnEnd = value % 1 !== 0 && Number(value.toFixed(3)) % 1 === 0;
  return (isNearAnEnd ? String(Number(value.toFixed(12))) : value.toFixed(3)).replace("-", "−");
}

/**
 * @param {HTMLFormElement} form
 * @param {() => boolean} showsZero Whether 0/0 is to be shown as 0.
 * @returns {() => void} What works it all out again.
 */
export function calculator(form, showsZero) {
  const boxes = Object.fromEntries([...form.querySelectorAll("input")].map((b) => [b.name, b]));
  const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  let fromRates = false;

  const update = () => {
    if (fromRates) {
      const [recall, specificity, prevalence, total] = RATES.map((n) => boxes[n].valueAsNumber);
      const [ill, well] = [prevalence, 100 - prevalence].map((each) => (each * total) / 1e4);
      const counts = {
        tp: recall * ill,
        fn: (100 - recall) * ill,
        fp: (100 - specificity) * well,
        tn: specificity * well,
      };
      for (const [name, each] of Object.entries(counts)) {
        boxes[name].value = each >= 0 ? String(Number(each.toPrecision(12))) : "";
      }
    } else for (const name of RATES) boxes[name].value = "";
    const all = Object.values(boxes);
    const needed = [...(fromRates ? RATES.map((n) => boxes[n]) : []), ...all];
    const bad = needed.find(
      (b) => !b.validity.valid || (!b.value && (fromRates || !RATES.includes(b.name))),
    );
    status.textContent = bad
      ? `${bad.labels?.[0].textContent}: ${bad.validationMessage || "Type a number."}`
      : "";
    const values = Object.fromEntries(all.map((each) => [each.name, each.valueAsNumber]));
    for (const { dataset, cells } of form.querySelectorAll("tr")) {
      const { formula = "", kind } = dataset;
      let value = bad ? NaN : workOut(formula, values);
      const why = bad || Number.isFinite(value) ? "" : ", which divides by 0";
      if (!bad && Number.isNaN(value) && showsZero()) value = 0;
      const filled = formula.replace(/\{(\w+)\}/g, (_, name) => count(values[name]));
      cells[1].textContent = Number.isFinite(value) ? worded(value, kind) : "—";
      cells[1].dataset.value = Number.isFinite(value) ? String(value) : "";
      cells[2].textContent = bad ? "" : filled + why;
    }
  };
  form.addEventListener("input", ({ target }) => {
    const { name } = /** @type {HTMLInputElement} */ (target);
    if (RATES.includes(name)) fromRates = true;
    else if (["tp", "fn", "fp", "tn"].includes(name)) fromRates = false;
    update();
  });
  return update;
}
