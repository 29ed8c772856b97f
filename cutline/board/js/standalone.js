/** The board with no Python behind it, as in the brief. */

import { mount, unpack } from "./board.js";
import { make } from "./dom.js";
import { opened, packed, plotly } from "./packed.js";

const host = /** @type {HTMLElement} */ (document.getElementById("board"));
const [spec, style] = await Promise.all([unpack(packed("board")), opened("style")]);
document.head.prepend(make("style", "", style));

mount(host, spec, undefined, { plotly });
for (const name of ["appendix", "reply"]) {
  const part = host.querySelector(`.cl-${name}`);
  part?.classList.add("cl-board");
  if (part) document.getElementById(`board-${name}`)?.append(part);
}
// Until now the still matrix stood in, and it stays if any step above has failed.
document.body.classList.add("is-live");
