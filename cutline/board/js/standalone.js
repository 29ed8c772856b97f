/** The board with no Python behind it, as in the brief and in a notebook. */

import { mount, unpack } from "./board.js";
import { make } from "./dom.js";
import { opened, packed, plotly } from "./packed.js";

/**
 * In a notebook's frame, take the notebook's theme and as much height as the board needs.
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

const host = /** @type {HTMLElement} */ (document.getElementById("board"));
const [spec, style] = await Promise.all([unpack(packed("board")), opened("style")]);
document.head.prepend(make("style", "", style));

mount(host, spec, undefined, { plotly });
const appendix = host.querySelector(".cl-appendix");
appendix?.classList.add("cl-board");
if (appendix) document.getElementById("board-appendix")?.append(appendix);
// Until now the still matrix stood in, and it stays if any step above has failed.
document.body.classList.add("is-live");
const frame = /** @type {HTMLElement | null} */ (window.frameElement);
if (frame?.classList.contains("cutline-frame")) fit(frame);
