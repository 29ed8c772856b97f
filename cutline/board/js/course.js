/** The course as one file: shows the page that the address names, and mounts its board. */

import { mount, unpack } from "./board.js";
import { calculator } from "./calculator.js";
import { make } from "./dom.js";
import { opened, packed, plotly } from "./packed.js";

const PRESENTING = "cutline-presenting";
const TITLE = document.title;

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const pages = all("[data-addresses]");
const switches = /** @type {HTMLInputElement[]} */ (all(".display input"));
const present = /** @type {HTMLInputElement} */ (document.getElementById("present"));
const calculate = calculator(
  /** @type {HTMLFormElement} */ (document.querySelector(".calculator")),
  () => switches.some((each) => each.name === "undefined_as_zero" && each.checked),
);

/** @type {ReturnType<typeof mount> | undefined} */
let board;
/** @type {HTMLElement | undefined} */
let shown;
let turns = 0;

async function show() {
  const turn = ++turns;
  const asked = location.hash.slice(1);
  const page = pages.find((each) => each.dataset.addresses?.split(" ").includes(asked)) ?? pages[0];
  // A page lists a board for each setting of the switches, in binary order.
  const setting = switches.reduce((sum, each) => 2 * sum + Number(each.checked), 0);
  const name = page.dataset.boards?.split(" ")[setting];
  const spec = name ? await unpack(packed(name)) : undefined;
  if (turn !== turns) return;

  calculate();
  const way = document.activeElement?.getAttribute("rel");
  board?.destroy();
  shown?.querySelector(".host")?.replaceChildren();
  for (const each of pages) each.hidden = each !== page;
  const host = /** @type {HTMLElement} */ (page.querySelector(".host"));
  board = spec && mount(host, spec, undefined, { plotly });
  for (const each of all(".address")) showAddress(each);
  if (page === shown) return;
  const heading = /** @type {HTMLElement} */ (page.querySelector("h1"));
  document.title = page === pages[0] ? TITLE : `${heading.textContent} · ${TITLE}`;
  // A presenter keeps pressing Enter, so Next keeps the focus.
  const button = present.checked && page.querySelector(`[rel="${way}"]`);
  if (shown) (button instanceof HTMLElement ? button : heading).focus({ preventScroll: true });
  scrollTo(0, 0);
  shown = page;
}

/** @param {HTMLElement} node A file on one computer has no address that a class could open. */
function showAddress(node) {
  node.hidden = !location.protocol.startsWith("http");
  const pieces = (location.host + location.pathname + location.hash).split(/(?=[/#])/);
  node.replaceChildren("Follow along at ", ...pieces.map((each) => make("b", "", each)));
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A course site's frame may forbid storage. Present then lasts until a reload.
  }
}

function showPresent() {
  document.body.classList.toggle("is-presenting", present.checked);
  withStorage((storage) => storage.setItem(PRESENTING, String(present.checked)));
}

document.head.prepend(make("style", "", await opened("style")));
withStorage((storage) => {
  present.checked = storage.getItem(PRESENTING) === "true";
});
showPresent();
present.addEventListener("change", showPresent);
for (const each of switches) each.addEventListener("change", show);
document.getElementById("print")?.addEventListener("click", () => print());
addEventListener("hashchange", show);
await show();
// Until now the handout stood in, and it stays where scripts cannot run.
document.body.classList.add("is-live");
