/** The board inside the app, where Python sends it again on every run. */

/** @import { Header, Host } from "./reconciler.js" */

import { mount, unpack } from "./board.js";
import { make } from "./dom.js";
import { Reconciler } from "./reconciler.js";

/** @type {Map<HTMLElement, Reconciler>} */
const boards = new Map();
const memory = {};

/** @type {(node: HTMLElement, source: object) => Promise<unknown>} */
const load = (node, source) =>
  new Promise((onload, onerror) => {
    document.head.append(Object.assign(node, source, { onload, onerror }));
  });
const styled = load(make("link"), { rel: "stylesheet", href: import.meta.resolve("./board.css") });
/** @type {Promise<unknown> | undefined} */
let plotlyLoaded;

async function plotly() {
  plotlyLoaded ??= load(make("script"), { src: import.meta.resolve("./plotly.js") });
  await plotlyLoaded;
  return /** @type {any} */ (window).Plotly;
}

/**
 * Note what the reader has opened and focused; the function returned puts it back.
 * @param {HTMLElement} host
 */
function keepPlace(host) {
  const focusable = () => [...host.querySelectorAll("input, summary, .cl-button, [tabindex='0']")];
  const open = [...host.querySelectorAll("details")].map((each) => each.open);
  const focused = focusable().indexOf(document.activeElement ?? host);
  return () => {
    host.querySelectorAll("details").forEach((each, index) => {
      each.open = open[index] ?? each.open;
    });
    const target = focusable()[focused];
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  };
}

/** @type {(node: HTMLElement, header: Header, packed: BlobPart) => Promise<void>} */
export function show(node, header, packed) {
  for (const [other, { board }] of boards) {
    if (other.isConnected) continue;
    board?.destroy();
    boards.delete(other);
  }
  /** @type {Host} */
  const host = {
    memory,
    // `ui/connection.js` takes it to Python.
    send(message) {
      const detail = { ...message, ...reconciler.header?.place };
      dispatchEvent(new CustomEvent("cutline-message", { detail }));
    },
    mount(spec, starts, onCommit) {
      const restore = keepPlace(node);
      const board = mount(node, spec, onCommit, { plotly, starts });
      restore();
      return board;
    },
  };
  /** @type {Reconciler} */
  const reconciler = boards.get(node) ?? new Reconciler(host);
  boards.set(node, reconciler);
  return reconciler.receive(header, () => styled.then(() => unpack(packed)));
}
