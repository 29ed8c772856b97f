/**
 * The board inside the app. Streamlit inlines this module and calls it again on every rerun, so it
 * fetches the others by address and touches the page only when something has changed.
 */

/** @typedef {ReturnType<typeof import("./board.js").mount>} Mounted */

/**
 * @typedef {object} Header
 * @property {string} assets Where the board's files are, under the app's own address.
 * @property {string} id Differs when the spec does.
 * @property {number | null} value Where the control stood before any drag on this board.
 * @property {number} revision Differs when Python, and not a hand, has moved it.
 */

/**
 * @typedef {object} Slot
 * @property {Promise<void>} turn
 * @property {(name: string, value: unknown) => void} send
 * @property {Header} [header]
 * @property {Mounted} [board]
 */

/** @typedef {{header: string, name: string, value: number}} Drag */

/** @type {any} */
const page = window;
if (!page.cutlineBoards) {
  page.cutlineBoards = { loaded: new Map(), slots: new Map() };
  addEventListener("cutline-back", repeatDrag);
}
/** @type {{loaded: Map<string, Promise<unknown>>, slots: Map<HTMLElement, Slot>, dragged?: Drag}} */
const shared = page.cutlineBoards;

/**
 * @param {"script" | "link"} tag
 * @param {string} address
 */
function load(tag, address) {
  const loading =
    shared.loaded.get(address) ??
    new Promise((onload, onerror) => {
      const source = tag === "link" ? { rel: "stylesheet", href: address } : { src: address };
      document.head.append(Object.assign(document.createElement(tag), source, { onload, onerror }));
    });
  shared.loaded.set(address, loading);
  return loading;
}

/** A drag may have ended while the server was away. Hearing of one twice does no harm. */
function repeatDrag() {
  const { dragged } = shared;
  for (const { header, send } of shared.slots.values()) {
    if (!header || dragged?.header !== JSON.stringify(header)) continue;
    send("commit", { name: dragged.name, value: dragged.value, revision: header.revision });
  }
}

/** The app's address, behind any path prefix, judged by where Streamlit's own script came from. */
function appAddress() {
  const script = document.querySelector('script[src*="static/js/"]');
  return script instanceof HTMLScriptElement ? script.src.split("static/js/")[0] : "/";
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

/**
 * @param {HTMLElement} host
 * @param {Slot} slot
 * @param {Header} header
 * @param {Uint8Array<ArrayBuffer>} gzipped
 */
async function show(host, slot, header, gzipped) {
  const before = shared.dragged;
  const wanted = before?.header === JSON.stringify(header) ? before.value : header.value;
  // A drag that ends while this header waits is newer than the header.
  const setByPython = () => header.revision !== slot.header?.revision && shared.dragged === before;
  if (slot.board && header.id === slot.header?.id) {
    await slot.board.released();
    if (setByPython() && header.value !== null) slot.board.moveTo(header.value);
  } else {
    const base = appAddress() + header.assets;
    const plotly = () => load("script", `${base}plotly.js`).then(() => page.Plotly);
    /** @type {[typeof import("./board.js"), unknown]} */
    const [{ mount, unpack }] = await Promise.all([
      import(`${base}board.js`),
      load("link", `${base}board.css`),
    ]);
    const spec = await unpack(gzipped);
    await slot.board?.released();
    const held = slot.board?.value() ?? NaN;
    const keeps = !setByPython() && spec.control.values.includes(held);
    const start = keeps ? held : (wanted ?? spec.start);
    const restore = keepPlace(host);
    slot.board?.destroy();
    /** @type {(name: string, value: unknown) => void} */
    const commit = (name, value) => {
      // Python does not echo a drag, so it is kept for when this board is mounted again.
      if (typeof value === "number") {
        shared.dragged = { header: JSON.stringify(slot.header), name, value };
      }
      slot.send("commit", { name, value, revision: slot.header?.revision });
    };
    slot.board = mount(host, spec, commit, { plotly, start });
    restore();
  }
  slot.header = header;
}

/**
 * @param {object} component
 * @param {Uint8Array} component.data A line of JSON, then the packed board.
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: unknown) => void} component.setTriggerValue
 */
export default function render({ data, parentElement, setTriggerValue }) {
  const host = /** @type {HTMLElement} */ (parentElement.querySelector(".cl-host"));
  for (const [other, { board }] of shared.slots) {
    if (other.isConnected) continue;
    board?.destroy();
    shared.slots.delete(other);
  }
  const slot = shared.slots.get(host) ?? { turn: Promise.resolve(), send: setTriggerValue };
  shared.slots.set(host, slot);
  slot.send = setTriggerValue;
  const end = data.indexOf("\n".charCodeAt(0));
  const header = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  const gzipped = data.slice(end + 1);
  slot.turn = slot.turn
    .then(() => show(host, slot, header, gzipped))
    .catch((error) => {
      host.textContent = "The board could not be loaded. Reload the page.";
      reportError(error);
    });
}
