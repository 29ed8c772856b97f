/** The live board. It knows no page, no metric and no Streamlit. */

/** @import { BoardSpec, Context, OnCommit, Spec, View } from "./types.js" */

import { mount as chart } from "./chart.js";
import { mount as copy } from "./copy.js";
import { mount as crowd } from "./crowd.js";
import { make, stopAt } from "./dom.js";
import { mount as element } from "./element.js";
import { mount as entry } from "./entry.js";
import { mount as guess } from "./guess.js";
import { mount as jump } from "./jump.js";
import { mount as person } from "./person.js";
import { mount as range } from "./range.js";
import { mount as seats } from "./seats.js";
import { mount as skip } from "./skip.js";
import { mount as slider } from "./slider.js";
import { mount as surface } from "./surface.js";
import { mount as value } from "./value.js";

/** @type {Record<string, (spec: Spec, board: Context) => View>} */
const VIEWS = {
  chart,
  copy,
  crowd,
  element,
  entry,
  guess,
  jump,
  person,
  range,
  seats,
  skip,
  slider,
  surface,
  value,
};

/**
 * Open the bytes that `Board.packed` makes.
 * @param {BlobPart} gzipped
 * @returns {Promise<BoardSpec>}
 */
export async function unpack(gzipped) {
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { arrays, spec } = await new Response(stream).json();
  /** @param {any} part */
  const resolve = (part) => {
    if (part === null || typeof part !== "object") return part;
    if ("$" in part) return arrays[part.$];
    for (const key of Object.keys(part)) part[key] = resolve(part[key]);
    return part;
  };
  return resolve(spec);
}

/**
 * Show a board as the only content of `parent`.
 * @param {HTMLElement} parent
 * @param {BoardSpec} spec
 * @param {OnCommit | undefined} onCommit
 * @param {{plotly: () => Promise<any>, start?: number}} options
 */
export function mount(parent, spec, onCommit, { plotly, start = spec.start }) {
  const { values, sends } = spec.control;
  const root = make("div", "cl-board");
  /** @type {View[]} */
  const views = [];
  let stop = stopAt(values, start);
  let committed = stop;
  let released = Promise.resolve();
  let release = () => {};

  const show = () => {
    for (const view of views) view.update?.(stop);
  };

  /** @type {Context} */
  const context = {
    root,
    plotly,
    control: spec.control,
    send: onCommit,
    stop: () => stop,
    move(to) {
      const next = Math.max(0, Math.min(values.length - 1, to));
      if (next === stop) return;
      stop = next;
      show();
    },
    hold(held) {
      release();
      if (held) released = new Promise((resolve) => (release = resolve));
    },
    commit() {
      if (sends && stop !== committed) onCommit?.(sends, values[stop]);
      committed = stop;
    },
    build(child) {
      const view = VIEWS[child.view](child, context);
      views.push(view);
      return view.node;
    },
  };

  // Its colour has a transition, which is the one event that every kind of theme change fires.
  const probe = make("span", "cl-probe");
  probe.addEventListener("transitionend", () => {
    for (const view of views) view.restyle?.();
  });
  root.append(context.build(spec.root), probe);
  show();
  parent.replaceChildren(root);

  return {
    value: () => values[stop],
    /** Resolves once no hand is on the control. */
    released: () => released,
    /** @param {number} to A value that Python has set, so it is not sent back. */
    moveTo(to) {
      stop = stopAt(values, to);
      committed = stop;
      show();
    },
    destroy() {
      release();
      for (const view of views) view.destroy?.();
    },
  };
}
