/** The control's track and thumb. A `pair` has a thumb for each of the first two controls. */

/** @import { Context, Mount } from "./types.js" */

import { make, nearest } from "./dom.js";
import { draggable } from "./drag.js";

// Keys repeat quickly, so Python hears only where they come to rest.
export const KEY_REST_MS = 250;

/** As a share of the track, on a narrow phone. */
const HALF_A_LETTER = 0.017;

/** @type {Mount<"slider">} */
export function mount({ positions, ticks, marks, pins, shaded, underlined, ridesOn, pair }, board) {
  const last = positions.length - 1;
  const node = make("div", "cl-slider");
  node.classList.toggle("cl-marked", marks.length > 0);

  /** @param {number} at A name runs left of its mark near the end, or just before another. */
  const isLeftward = (at) =>
    at > 0.72 || (at > 0.15 && marks.some(([other]) => other > at && other - at < 0.1));
  // Where two names would run into each other on a phone, one goes above the other.
  const [first, second] = marks.map(([at, text]) => {
    const half = (text.length + 1) * HALF_A_LETTER;
    return { half, middle: isLeftward(at) ? at - half : at + half };
  });
  const meet = second && Math.abs(first.middle - second.middle) < first.half + second.half;
  node.classList.toggle("cl-stacked", Boolean(meet));

  /** @type {(classes: string, from: number, to?: number, text?: string) => HTMLElement} */
  const place = (classes, from, to, text) => {
    const part = make("span", classes, text);
    part.style.setProperty("--at", String(from));
    if (to !== undefined) part.style.width = `${(to - from) * 100}%`;
    node.append(part);
    return part;
  };
  place("cl-track", 0, 1);
  for (const [from, to] of shaded) place("cl-shaded", from, to);
  for (const [from, to] of underlined) place("cl-underlined", from, to);
  for (const [at, text] of ticks) place("cl-tick", at, undefined, text);
  for (const [at, text] of marks) {
    const mark = place("cl-flag", at, undefined, text);
    mark.dataset.name = text;
    mark.classList.toggle("cl-leftward", isLeftward(at));
  }
  /** @type {number[]} A pin takes the first row in which it would cover no other on a phone. */
  const rows = [];
  for (const [at, text] of pins) {
    const taken = rows.filter((_, other) => Math.abs(pins[other][0] - at) < 0.06);
    const row = [...pins.keys()].find((each) => !taken.includes(each)) ?? 0;
    rows.push(row);
    place("cl-pin", at, undefined, text).dataset.row = String(row);
  }
  if (ridesOn) {
    node.classList.add("cl-riding");
    node.append(board.build(ridesOn));
  }

  /** @param {number} position */
  const stopNear = (position) => nearest(last + 1, (i) => Math.abs(positions[i] - position));

  const handles = (pair ? [0, 1] : [undefined]).map((control) => {
    const [carriage, thumb] = [place("cl-carriage", 0, 1), make("span", "cl-thumb")];
    carriage.append(thumb);
    carriage.classList.toggle("cl-second", control === 1);
    const named = pair ? thumb : node;
    const handle = board.follow({ control }, (stop) => {
      carriage.style.transform = `translateX(${positions[stop] * 100}%)`;
      named.ariaValueNow = String(handle.control.values[stop]);
      named.ariaValueText = handle.control.spoken[stop];
    });
    takeKeys(named, handle, (stop, by) => stopNear(positions[stop] + by));
    return handle;
  });

  draggable(node, pair ? either(handles, positions) : board, () => {
    const { left, width } = node.getBoundingClientRect();
    return ({ clientX }) => {
      const position = (clientX - left) / width;
      return position >= 1 ? last : stopNear(position);
    };
  });
  return { node };
}

/**
 * Two handles as one, for a pointer. It keeps the one that it first moves: the nearer, or where
 * they coincide, the one that is free to go that way.
 * @type {(handles: Context[], positions: number[]) => Context}
 */
function either(handles, positions) {
  /** @type {Context | undefined} */
  let held;
  return {
    ...handles[0],
    move(to) {
      /** @param {Context} handle */
      const gap = (handle) => Math.abs(positions[handle.stop()] - positions[to]);
      if (!held && handles[0].stop() === handles[1].stop()) {
        // A press lands a little to one side of the thumb, before the hand has shown its way.
        if (gap(handles[0]) < 0.03) return;
        held = handles.find((each) => each.control.stays !== Math.sign(handles[0].stop() - to));
      }
      held ??= handles[gap(handles[0]) <= gap(handles[1]) ? 0 : 1];
      held.move(to);
    },
    commit() {
      held?.commit();
      held = undefined;
    },
  };
}

/** @type {(node: HTMLElement, handle: Context, past: (stop: number, by: number) => number) => void} */
function takeKeys(node, handle, past) {
  const { name, values } = handle.control;
  const last = values.length - 1;
  node.role = "slider";
  node.tabIndex = 0;
  node.ariaLabel = name;
  node.ariaValueMin = String(values[0]);
  node.ariaValueMax = String(values[last]);

  let resting = 0;
  node.addEventListener("keydown", (event) => {
    const stop = handle.stop();
    /** @type {Record<string, number>} */
    const targets = {
      ArrowRight: stop + 1,
      ArrowUp: stop + 1,
      ArrowLeft: stop - 1,
      ArrowDown: stop - 1,
      PageUp: Math.max(stop + 1, past(stop, 0.1)),
      PageDown: Math.min(stop - 1, past(stop, -0.1)),
      Home: 0,
      End: last,
    };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    handle.move(targets[event.key]);
    clearTimeout(resting);
    resting = window.setTimeout(handle.commit, KEY_REST_MS);
  });
  node.addEventListener("blur", () => handle.commit());
}
