/** The brief's assumptions as a sentence with boxes, and the table and curve that follow them. */

/** @import { Mount, Views } from "./types.js" */
/** @import { Outcome } from "./assumptions.js" */

import { outcomeOf, settingOf } from "./assumptions.js";
import { make } from "./dom.js";
import { count, money } from "./numerals.js";
import { optionsTable } from "./options.js";
import { sketch } from "./sketch.js";

/** @type {Mount<"whatif">} */
export function mount(spec, board) {
  const { boxes, lines, proposal, currency } = spec;
  const [flagged, caught, missed] = lines.map((each) => each[2]);
  const [total, , cases, per] = spec.cases;
  const node = make("div", "cl-whatif");
  const [sentence, fault] = [make("p", "cl-assumed"), make("p", "cl-broken")];
  const [answer, heading, title] = [make("p", "cl-yours"), make("h2"), make("h2")];
  const [said, back] = [make("span"), make("button", "cl-button", "Back to the proposal")];
  const [table, curve] = [optionsTable(spec, board), sketch(board)];
  answer.append(said, " ", back);
  said.role = "status";
  fault.role = "alert";

  const inputs = boxes.map(({ name, label, text, term, after }, at) => {
    const [part, input] = [make("label"), make("input")];
    Object.assign(input, { value: text, autocomplete: "off", inputMode: "decimal" });
    input.placeholder = name === "max_flagged" ? "any number" : "?";
    input.dataset.input = name;
    const [before, unit] = term ? currency : ["", ""];
    part.append(`${label} ${before}`, input, unit + after);
    sentence.append(at ? (at === boxes.length - 1 ? " and " : ", ") : "What if ", part);
    return input;
  });
  sentence.append("?");

  /** @type {() => Record<string, string>} */
  const own = () =>
    Object.fromEntries(boxes.map(({ name, text }) => [name, settingOf(name, text) ?? text]));
  const first = outcomeOf(spec, own());
  let outcome = first;
  const isReaders = () => Object.keys(outcome.changed).length > 0;

  /** @param {number} stop */
  const update = (stop) => {
    table.update(stop, outcome);
    curve.moveTo(stop);
    if (isReaders()) said.textContent = verdict(spec, outcome, stop);
  };

  /** @param {Outcome} next */
  const show = (next) => {
    outcome = next;
    const { scale, allowed, best, changed } = next;
    board.root.ownerDocument.body.classList.toggle("cl-readers", isReaders());
    answer.hidden = !isReaders();
    heading.textContent = `Among ${count(total * scale)} ${cases}${per}${isReaders() ? ", on your figures" : ""}`;
    const asks = spec.money === "cost" ? "Where is it cheapest?" : "Where do we earn the most?";
    title.textContent = next.money ? asks : "How many are caught?";
    /** @type {[string, number][]} */
    const marks = [["Proposed", proposal], ...spec.columns.slice(0, Number(spec.hasToday))];
    const named = [proposal, best, ...spec.columns.map(([, stop]) => stop)];
    const most = Math.max(caught[0] + missed[0], ...named.map((stop) => flagged[stop] ?? 0));
    const reach = 2.5 * scale * most;
    const [x, y] = [flagged, caught].map((each) => each.map((value) => scale * value));
    const format = next.money ? (/** @type {number} */ value) => money(value, currency) : count;
    curve.draw({ x, y: next.money ?? y, allowed, reach }, marks, format);
    update(board.stop());

    const words = boxes.flatMap(({ name, label, term, after }, at) => {
      const value = settingOf(name, inputs[at].value) ?? "";
      const shown = term
        ? money(Number(value), currency)
        : value.endsWith("%")
          ? value
          : count(Number(value));
      return value && (next.money || !term) ? [`${label} ${shown}${after}`] : [];
    });
    const settings = { ...changed, ...(next.byMoney && isReaders() ? { best: spec.money } : {}) };
    const detail = { settings, words: isReaders() ? words.join(", ") : "" };
    board.root.dispatchEvent(new CustomEvent("assumed", { detail }));
  };

  const edited = () => {
    const settings = own();
    fault.textContent = "";
    for (const [at, { name, isNeeded, text }] of boxes.entries()) {
      const value = settingOf(name, inputs[at].value);
      const isWrong = value === undefined || (!value && !!isNeeded && !!text);
      inputs[at].ariaInvalid = String(isWrong);
      if (isWrong)
        fault.textContent = "Type a plain number, such as 300. Until then, nothing below changes.";
      settings[name] = value ?? "";
    }
    if (fault.textContent) return;
    const next = outcomeOf(spec, settings);
    // One of two costs decides nothing yet.
    const waits = !next.money && boxes.some(({ name, term }) => term && name in next.changed);
    if (waits) fault.textContent = "Give both costs, and the cheapest threshold is found.";
    for (const { name, term } of boxes) if (waits && term) delete next.changed[name];
    show(next);
    board.move(isReaders() && next.best >= 0 ? next.best : proposal);
  };
  sentence.addEventListener("input", edited);
  back.addEventListener("click", () => {
    for (const [at, input] of inputs.entries()) input.value = boxes[at].text;
    edited();
    inputs[0].focus({ preventScroll: true });
  });

  const [pair, left, right] = [make("div", "cl-pair"), make("section"), make("section")];
  pair.classList.toggle("cl-wide", spec.columns.length > 3);
  left.append(heading, table.node);
  right.append(title, curve.node);
  pair.append(left, right);
  node.append(sentence, fault, answer, pair, make("p", "cl-caption cl-analysts", spec.leeway));
  show(first);
  return { node, update };
}

/** @type {(spec: Views["whatif"], outcome: Outcome, stop: number) => string} */
function verdict(spec, { money: amounts, limits, best, byMoney }, stop) {
  if (best < 0) {
    const wanted = limits.map(([words]) => words).join(", and ");
    return `On your figures, no threshold keeps to every limit: ${wanted}.`;
  }
  const aim = byMoney && spec.money === "cost" ? "cheapest" : "best";
  const said = [`On your figures, the ${aim} threshold is ${spec.cuts[best]}.`];
  /** @type {[string, number][]} */
  const others = [["the proposal", spec.proposal]];
  if (spec.hasToday) others.unshift(["today", spec.columns[0][1]]);
  const gains = others.flatMap(([name, other]) => {
    const more = amounts ? amounts[stop] - amounts[other] : 0;
    const verb = spec.money === "cost" ? "costs" : "earns";
    const gain = `${verb} ${money(Math.abs(more), spec.currency)} ${more > 0 ? "more" : "less"} than ${name}`;
    return more
      ? [
          verb === "costs" && more < 0
            ? `saves ${money(-more, spec.currency)} against ${name}`
            : gain,
        ]
      : [];
  });
  if (gains.length)
    said.push(
      `${stop === best ? "It" : `Your trial of ${spec.cuts[stop]}`} ${gains.join(", and ")}.`,
    );
  for (const [words, holds] of limits) {
    if (!holds[stop]) said.push(`${spec.cuts[stop]} breaks the limit of ${words}.`);
    else if (!holds[spec.proposal]) said.push(`The proposal breaks the limit of ${words}.`);
  }
  return said.join(" ");
}
