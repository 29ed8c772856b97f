/** The what-if's table: the slider's threshold, the proposal, today's and the pinned ones. */

/** @import { Context, Views } from "./types.js" */
/** @import { Outcome } from "./assumptions.js" */
/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} [field]
 * @property {(stop: number, outcome: Outcome) => number | string | undefined} at
 * @property {(value: number) => string} [show]
 */

import { make } from "./dom.js";
import { count, money } from "./numerals.js";

/** @type {(spec: Views["whatif"], hasPins: boolean) => Line[]} A line with no value is hidden. */
function linesOf(spec, hasPins) {
  const counted = spec.lines.map(
    /** @returns {Line} */
    ([field, name, counts]) => ({ name, field, at: (stop, { scale }) => counts[stop] * scale }),
  );
  /** @type {Line} */
  const priced = {
    name: spec.money === "cost" ? "Cost" : "Profit",
    field: spec.money,
    at: (stop, outcome) => outcome.money?.[stop],
    show: (value) => money(value, spec.currency),
  };
  if (!hasPins) return [...counted, priced];
  return [
    { name: "Threshold", at: (stop) => spec.cuts[stop] },
    {
      name: "Limits",
      at: (stop, { limits, allowed }) =>
        limits.length ? ["broken", "met"][Number(allowed[stop])] : undefined,
    },
    priced,
    ...counted,
  ];
}

/**
 * @param {Views["whatif"]} spec
 * @param {Context} board
 */
export function optionsTable(spec, board) {
  /** @type {[string, number][]} */
  const columns = [["", -1], ["Proposed", spec.proposal], ...spec.columns];
  const firstPin = 2 + Number(spec.hasToday);
  const hasPins = columns.length > firstPin;
  const [node, table] = [make("div", "cl-scrolls"), make("table", "cl-table cl-options")];
  if (hasPins) Object.assign(node, { tabIndex: 0, role: "region", ariaLabel: "Options" });
  node.append(table);
  const head = table.createTHead().insertRow();
  head.append(make("td"));
  const [own] = columns.map(([name, stop], at) => {
    const cell = head.appendChild(make("th"));
    cell.scope = "col";
    if (at < firstPin) return cell.appendChild(new Text(name));
    const button = cell.appendChild(make("button", "cl-button"));
    button.dataset.pin = String(at - firstPin + 1);
    button.addEventListener("click", () => board.move(stop));
    return button.appendChild(new Text(name));
  });
  /** @param {number} value As `Words.count` shows it. */
  const cases = (value) => count(spec.isEstimate && value >= 1 ? Math.round(value) : value);
  const body = table.createTBody();
  const rows = linesOf(spec, hasPins).map((line) => {
    const row = body.insertRow();
    row.appendChild(make("th", "", line.name)).scope = "row";
    const cells = columns.map(() => row.insertCell());
    if (line.field) cells[0].dataset.field = line.field;
    return { line, row, cells, texts: cells.map((cell) => cell.appendChild(new Text())) };
  });
  /** @type {Outcome | undefined} */
  let shown;

  /** @type {(stop: number, outcome: Outcome) => void} */
  const update = (stop, outcome) => {
    own.data = columns.find(([, at]) => at === stop)?.[0] ?? "Your trial";
    table.classList.toggle("cl-at-proposal", stop === spec.proposal);
    // A drag changes only the first column.
    const stops = [stop, ...(outcome === shown ? [] : columns.slice(1).map(([, at]) => at))];
    for (const { line, row, cells, texts } of rows) {
      for (const [at, place] of stops.entries()) {
        const value = line.at(place, outcome);
        texts[at].data = typeof value === "number" ? (line.show ?? cases)(value) : (value ?? "");
        cells[at].classList.toggle("cl-broken", value === "broken");
        if (at) row.hidden = value === undefined;
        else if (line.field) cells[0].dataset.value = String(value ?? "");
      }
    }
    shown = outcome;
  };
  return { node, update };
}
