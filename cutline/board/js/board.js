/** The live board. It knows no page, no metric and no Streamlit. */

/** @import { BoardSpec, Context, Mount, OnCommit, View } from "./types.js" */

import { make, stopAt } from "./dom.js";
import * as VIEWS from "./views.js";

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
 * @param {{plotly: () => Promise<any>, starts?: number[]}} options
 */
export function mount(parent, spec, onCommit, { plotly, starts = spec.starts }) {
  const root = make("div", "cl-board");
  const spoken = make("p", "cl-unseen");
  spoken.ariaLive = "polite";
  /** @type {View[]} */
  const views = [];
  /** @type {((stop: number) => void)[][]} What follows each control. */
  const followers = spec.controls.map(() => []);
  /** @param {number[]} values */
  const stopsAt = (values) => spec.controls.map((each, at) => stopAt(each.values, values[at]));
  let stops = stopsAt(starts);
  let committed = [...stops];
  let holds = 0;
  let released = Promise.resolve();
  let release = () => {};

  /** @param {number} at */
  const show = (at) => {
    for (const update of followers[at]) update(stops[at]);
  };

  /** @type {Context[]} */
  const contexts = spec.controls.map((control, at) => ({
    root,
    plotly,
    control,
    send: onCommit,
    stop: () => stops[at],
    move(to) {
      let next = Math.max(0, Math.min(control.values.length - 1, to));
      if (control.stays * (next - stops[1 - at]) < 0) next = stops[1 - at];
      if (next === stops[at]) return;
      stops[at] = next;
      show(at);
    },
    hold(held) {
      holds += held ? 1 : -1;
      if (!holds) release();
      if (!held) return;
      if (holds === 1) released = new Promise((resolve) => (release = resolve));
      // A finger takes the focus only after its press has counted, and in Safari a button never does.
      for (const each of root.querySelectorAll("input")) each.blur();
      for (const each of contexts) each.commit();
    },
    commit(resets) {
      const { sends, values } = control;
      if (sends && resets) onCommit?.(sends, null);
      else if (sends && stops[at] !== committed[at]) onCommit?.(sends, values[stops[at]]);
      // A slider speaks only its value, and a sentence that spoke in every frame would be noise.
      const sentence = root.querySelector(".cl-answer, .cl-change");
      if (sentence instanceof HTMLElement && stops[at] !== committed[at]) {
        // biome-ignore lint/performance/useDomNodeTextContent: hidden words must stay out.
        spoken.textContent = sentence.innerText;
      }
      committed[at] = stops[at];
    },
    follow({ control: other = at }, update) {
      followers[other].push(update);
      return contexts[other];
    },
    build(child) {
      // biome-ignore lint/performance/noDynamicNamespaceImportAccess: there is no bundler.
      const mountView = /** @type {Mount<any>} */ (VIEWS[child.view]);
      const view = mountView(child, contexts[child.control ?? at]);
      if (view.update) contexts[at].follow(child, view.update);
      views.push(view);
      return view.node;
    },
  }));

  // Its colour has a transition, which is the one event that every kind of theme change fires.
  const probe = make("span", "cl-probe");
  probe.addEventListener("transitionend", () => {
    for (const view of views) view.restyle?.();
  });
  root.append(contexts[0].build(spec.root), probe, spoken);
  for (const at of stops.keys()) show(at);
  parent.replaceChildren(root);

  return {
    values: () => spec.controls.map(({ values }, at) => values[stops[at]]),
    /** Resolves once no hand is on a control. */
    released: () => released,
    /** @param {number[]} values Python has set them, so they are not sent back. */
    moveTo(values) {
      stops = stopsAt(values);
      committed = [...stops];
      for (const at of stops.keys()) show(at);
    },
    destroy() {
      release();
      for (const view of views) view.destroy?.();
    },
  };
}
