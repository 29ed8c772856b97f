/** Something on a line from 0 to 1, which can be pressed, slid along it or pulled off it. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";
import { SLIDE_PX } from "./drag.js";
import { KEY_REST_MS } from "./slider.js";

const STEPS = 100;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10 };

/**
 * Python hears "press" or "remove" with its `id`, and "move" with its `id` and new place.
 * @type {Mount<"movable">}
 */
export function mount({ child, id, label, at, drawnAt, row }, board) {
  const node = make("span", "cl-movable");
  node.append(board.build(child));
  Object.assign(node, { role: "button", tabIndex: 0, ariaLabel: label, title: label });
  node.style.setProperty("--row", String(row));
  node.style.setProperty("--at", String(drawnAt));

  let now = at;
  /** @param {number} steps */
  const put = (steps) => {
    now = Math.max(0, Math.min(STEPS, Math.round(steps))) / STEPS;
    node.style.setProperty("--at", String(now));
    node.dataset.at = now.toFixed(2);
  };
  const sendMove = () => now !== at && board.send?.("move", `${id} ${now}`);

  node.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    const line = /** @type {HTMLElement} */ (node.parentElement).getBoundingClientRect();
    const held = new AbortController();
    const { signal } = held;
    let [hasMoved, isOff] = [false, false];
    node.setPointerCapture(down.pointerId);
    board.hold(true);
    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY }) => {
      hasMoved ||= Math.hypot(clientX - down.clientX, clientY - down.clientY) > SLIDE_PX;
      if (!hasMoved) return;
      isOff = Math.max(line.top - clientY, clientY - line.bottom) > 2 * node.offsetHeight;
      node.classList.toggle("cl-leaving", isOff);
      put((drawnAt + (clientX - down.clientX) / line.width) * STEPS);
    };
    /** @param {PointerEvent} event A finger that turns out to be scrolling cancels its press. */
    const end = ({ type }) => {
      if (type === "pointercancel") {
        now = at;
        node.style.setProperty("--at", String(drawnAt));
        node.classList.remove("cl-leaving");
      } else if (hasMoved && !isOff) sendMove();
      else board.send?.(isOff ? "remove" : "press", id);
      delete node.dataset.at;
      held.abort();
      board.hold(false);
    };
    node.addEventListener("pointermove", follow, { signal });
    node.addEventListener("pointerup", end, { signal });
    node.addEventListener("pointercancel", end, { signal });
  });
  // A screen reader clicks without a pointer.
  node.addEventListener("click", ({ detail }) => detail || board.send?.("press", id));

  let resting = 0;
  node.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_STEPS) {
      put(now * STEPS + KEY_STEPS[event.key]);
      clearTimeout(resting);
      resting = window.setTimeout(sendMove, KEY_REST_MS);
    } else if (["Enter", " "].includes(event.key)) board.send?.("press", id);
    else if (["Delete", "Backspace"].includes(event.key)) board.send?.("remove", id);
    else return;
    event.preventDefault();
  });
  return { node };
}
