/** What the viewer sees of the work that the browser keeps. */

/** @typedef {import("./keeping_store.js").Work & {name: string, date: number}} Recent */

const WHERE = {
  tab:
    "Your file is kept encrypted in this browser until you close the tab. " +
    "Reopening the closed tab may restore it.",
  device: "Your file is kept in this browser, where anyone who uses it can open it.",
};
const WHY_NOT = {
  insecure: "This browser cannot encrypt your file over plain HTTP",
  full: "This browser has no room for your file",
  blocked: "This browser allows no storage",
};
/** @typedef {keyof typeof WHY_NOT} Obstacle */

/** @type {(tag: string, rest?: object, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, rest, ...children) {
  const element = Object.assign(document.createElement(tag), rest);
  element.append(...children);
  return element;
}

/** @type {(text: string) => HTMLElement} */
const caption = (text) => make("p", { className: "cutline-say cutline-caption" }, text);

/** @type {(parent: HTMLElement | undefined, children: (Node | false | undefined)[]) => void} */
function fill(parent, children) {
  const box = make("div", { className: "cutline-kept" }, ...children.filter((each) => !!each));
  const old = parent?.querySelector(".cutline-kept");
  const place = [...(old?.querySelectorAll("input, button") ?? [])].findIndex((each) =>
    each.matches(":focus"),
  );
  old ? old.replaceWith(box) : parent?.append(box);
  const controls = /** @type {NodeListOf<HTMLElement>} */ (box.querySelectorAll("input, button"));
  controls[Math.min(place, controls.length - 1)]?.focus();
}

/** @type {(obstacle: Obstacle) => string} */
export const notKept = (obstacle) =>
  `${WHY_NOT[obstacle]}, so it is not kept, and a reload may ask for it again.`;

/**
 * The line under the data: nothing, unless work is on its way back or cannot be kept.
 * @type {(parent: HTMLElement | undefined, text?: string, share?: number) => void}
 */
export function drawLine(parent, text, share) {
  const bar = share !== undefined && make("progress", { value: share, ariaLabel: text });
  fill(parent, text ? [Object.assign(caption(text), { role: "status" }), bar] : []);
}

/**
 * @param {HTMLElement | undefined} parent
 * @param {{where?: keyof typeof WHERE, canKeep: boolean, recent: Recent[]}} view
 * @param {{keep: (on: boolean) => void, open: (work: Recent) => void, forget: (id: string) => void}} on
 */
export function drawPanel(parent, { where, canKeep, recent }, on) {
  const checked = where === "device";
  const box = make("input", { type: "checkbox", checked, onchange: () => on.keep(!checked) });
  const rows = recent.map((work) => {
    const date = new Date(work.date);
    const written = date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const time = make("time", { dateTime: date.toISOString() }, written);
    const className = "cutline-button";
    const forget = { ariaLabel: `Forget ${work.name}`, onclick: () => on.forget(work.id) };
    return make(
      "li",
      {},
      make("button", { className, onclick: () => on.open(work) }, `${work.name} `, time),
      make("button", { className, ...forget }, "Forget"),
    );
  });
  fill(parent, [
    where && caption(WHERE[where]),
    canKeep && make("label", {}, box, "Keep on this device"),
    rows.length > 0 && make("strong", {}, "Recent work"),
    rows.length > 0 && make("ul", { ariaLabel: "Recent work" }, ...rows),
  ]);
}
