/** What follows from some prices, a capacity and a volume: counts times prices, and the best stop. */

/** @import { Views } from "./types.js" */

import { read } from "./numerals.js";

const ROUNDING = 1e-12;

/**
 * @typedef {object} Outcome
 * @property {Record<string, string>} changed Each box that differs from the brief's, as a setting.
 * @property {number} scale What the counts are multiplied by.
 * @property {number[] | undefined} money At each stop, if there are prices.
 * @property {[string, (boolean | number)[]][]} limits Each in words, and where it holds.
 * @property {boolean[]} allowed
 * @property {boolean} byMoney Whether money decides which stop is best.
 * @property {number} best −1 when no stop is allowed.
 */

/**
 * A box's text as a setting: "" for nothing, and undefined if it is no such value.
 * @type {(name: string, typed: string) => string | undefined}
 */
export function settingOf(name, typed) {
  const isShare = name === "max_flagged" && typed.trim().endsWith("%");
  const value = read(isShare ? typed.replace("%", "") : typed);
  const isPart = name === "max_flagged" && !isShare && value > 0 && value < 1;
  if (!typed.trim()) return "";
  if (Number.isNaN(value) || isPart || (isShare && value > 100)) return undefined;
  return name === "volume" && !value ? undefined : `${value}${isShare ? "%" : ""}`;
}

/** @type {(spec: Views["whatif"], settings: Record<string, string>) => Outcome} */
export function outcomeOf(spec, settings) {
  const { boxes, work, lines } = spec;
  const [total, allWork] = spec.cases;
  const differing = boxes.filter(
    ({ name, text }) => settings[name] !== (settingOf(name, text) ?? text),
  );
  const scale = settings.volume ? Number(settings.volume) / total : 1;
  const isPriced = boxes.every(({ name, term, isNeeded }) => !(term && isNeeded) || settings[name]);
  const money = isPriced
    ? spec.unpriced.map((fixed, stop) => {
        const add = (/** @type {number} */ sum, /** @type {typeof boxes[0]} */ { name, term }) =>
          term ? sum + Number(settings[name]) * term[stop] : sum;
        return scale * boxes.reduce(add, fixed);
      })
    : undefined;

  /** @type {Outcome["limits"]} */
  const limits = [...spec.limits];
  if (settings.max_flagged) {
    const [size, isShare] = [parseFloat(settings.max_flagged), settings.max_flagged.endsWith("%")];
    const most = (isShare ? (size / 100) * allWork : size / scale) * (1 + ROUNDING);
    const said = `flagging at most ${isShare ? `${size}%` : size.toLocaleString("en-US")}`;
    limits.push([said, work.map((each) => each <= most)]);
  }
  const allowed = work.map((_, stop) => limits.every(([, holds]) => holds[stop]));
  const byMoney = !!money && (!spec.merit || differing.some(({ term }) => term));
  const sign = spec.money === "cost" ? -1 : 1;
  const merit = byMoney ? money?.map((each) => sign * each) : spec.merit;

  const flagged = lines[0][2];
  let best = -1;
  for (const [stop, value] of merit?.entries() ?? []) {
    if (!allowed[stop] || value === null) continue;
    const lead = best < 0 ? 1 : value - Number(merit?.[best]);
    const isLevel = Math.abs(lead) <= ROUNDING * Math.abs(value);
    // Among equals the proposal stands, or else the stop that flags fewest.
    const winsTie =
      stop === spec.proposal || (best !== spec.proposal && flagged[stop] < flagged[best]);
    if (isLevel ? winsTie : lead > 0) best = stop;
  }
  const changed = Object.fromEntries(differing.map(({ name }) => [name, settings[name]]));
  return { changed, scale, money, limits, allowed, byMoney, best };
}
