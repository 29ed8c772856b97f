/** The board in a notebook's frame. `render/bridge.js` carries its messages to the kernel. */

import { mount, unpack } from "./board.js";
import { make } from "./dom.js";
import { holder, opened, packed, plotly } from "./packed.js";

const LOOK_EVERY_MS = 1000;
const host = /** @type {HTMLElement} */ (document.getElementById("board"));
const frame = /** @type {HTMLElement | null} */ (window.frameElement);
const { link } = host.dataset;
const channel = new BroadcastChannel("cutline");

/** @type {(name: string, value?: unknown) => void} */
const send = (name, value) => channel.postMessage({ link, name, value });

/** The cell that holds Plotly can be cleared at any time. The kernel then puts it in this one. */
const shared = new Promise((found) => {
  const look = () => (holder("plotly") ? found(undefined) : send("plotly"));
  if (link) setInterval(look, LOOK_EVERY_MS);
  if (holder("plotly")) look();
});

/**
 * Take the notebook's theme, and as much height as the board needs.
 * @param {HTMLElement} frame
 */
function fit(frame) {
  const root = document.documentElement;
  new ResizeObserver(() => {
    const [red, green, blue] =
      getComputedStyle(frame)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    root.style.colorScheme = red + green + blue > 384 ? "dark" : "light";
    frame.style.height = `${Math.ceil(root.getBoundingClientRect().height)}px`;
  }).observe(root);
}

/** @param {any} view Only the app can list a cell's cases. */
function withoutActions(view) {
  delete view.action;
  for (const child of view.children ?? []) withoutActions(child);
}

const [spec, style] = await Promise.all([unpack(packed("board")), opened("style")]);
withoutActions(spec.root);
document.head.prepend(make("style", "", style));
// After a drag, the kernel rewrites only the line above the frame.
const said = frame?.ownerDocument.getElementById(`cutline-${link}`)?.dataset.starts;
/** @type {number[]} */
const dragged = JSON.parse(said ?? "[]");
const starts = spec.controls.map(
  ({ sends }, at) => (sends ? dragged[at] : null) ?? spec.starts[at],
);
mount(host, spec, link ? send : undefined, { plotly: () => shared.then(plotly), starts });
document.body.classList.add("is-live");
if (frame) fit(frame);
