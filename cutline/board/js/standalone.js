/** The board with no Python behind it, as in the brief. */

import { mount, unpack } from "./board.js";
import { make } from "./dom.js";
import { opened, packed, plotly } from "./packed.js";

const host = /** @type {HTMLElement} */ (document.getElementById("board"));
const [spec, style] = await Promise.all([unpack(packed("board")), opened("style")]);
document.head.prepend(make("style", "", style));

mount(host, spec, undefined, { plotly });
const appendix = host.querySelector(".cl-appendix");
appendix?.classList.add("cl-board");
if (appendix) document.getElementById("board-appendix")?.append(appendix);
// Until now the still matrix stood in, and it stays if any step above has failed.
document.body.classList.add("is-live");
