/** What every page needs of the browser: a short history, messages to Python, and reconnecting. */

const STATE = "data-test-connection-state";
const isConnected = () => document.querySelector(`[${STATE}="CONNECTED"]`) !== null;

/** @type {string | undefined} */
let session;
let sayBack = () => {};
/** @type {(name: string, value: unknown) => void} */
let setState;
/** @type {{number: number}[]} What the boards have said, and Python has not yet confirmed. */
let outbox = [];
let count = 0;
let isLeaving = false;
let hasOneHandle = false;
let ledInRun = 0;

/**
 * Streamlit keeps only the last of two triggers, and loses one whose run is cut short or never
 * starts. State goes with every later run, so each message stays in it until it is confirmed.
 * @param {Event} event
 */
function post(event) {
  outbox = [...outbox, { .../** @type {CustomEvent} */ (event).detail, number: ++count }];
  hasOneHandle = document.querySelectorAll('[role="slider"]').length === 1;
  setState("messages", outbox);
}

/** Streamlit adds to the history whenever the address changes, so Back would undo each drag. */
function keepHistoryShort() {
  history.pushState = (state, unused, address) => {
    const stays = new URL(address ?? "", location.href).pathname === location.pathname;
    History.prototype[stays ? "replaceState" : "pushState"].call(history, state, unused, address);
  };
}

/** Streamlit covers the page when its server goes, though the board needs no server. */
function dismissDialog() {
  if (isConnected()) return;
  const close = document.querySelector('[data-testid="stDialog"] button[aria-label="Close"]');
  if (close instanceof HTMLElement) close.click();
}

/**
 * On a phone Streamlit's menu lies over the page, and stays there after a choice.
 * @param {MouseEvent} event
 */
function closeMenu({ target }) {
  if (!(target instanceof Element) || !target.closest('[data-testid="stSidebarNavLink"]')) return;
  const close = document.querySelector('[data-testid="stSidebarCollapseButton"] button');
  if (close instanceof HTMLElement && matchMedia("(width < 768px)").matches) close.click();
}

/**
 * Streamlit has no way to move the focus. A press or a key means that the viewer has moved on.
 * @param {string} key
 */
function leadTo(key) {
  const look = () => {
    const found = document.querySelector(`.st-key-${key}, [class*="st-key-${key}--"]`);
    const isBox = found?.matches('[data-testid="stElementContainer"]');
    const target = isBox ? found?.querySelector("input") : found;
    if (!(target instanceof HTMLElement)) return;
    watcher.disconnect();
    if (!isBox) target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "center" });
  };
  const watcher = new MutationObserver(look);
  watcher.observe(document.body, { childList: true, subtree: true });
  for (const act of ["pointerdown", "keydown"]) {
    addEventListener(act, () => watcher.disconnect(), { once: true });
  }
  look();
}

/** Streamlit reconnects in silence, even to a server that has never heard of this page. */
function announceReturn() {
  if (isConnected()) sayBack();
}

/** A server that has forgotten us cannot take a drag that was made offline, but the address can. */
function reloadWithLastDrag() {
  const { name, value, shows } = /** @type {Record<string, unknown>} */ (outbox.at(-1) ?? {});
  const address = new URL(location.href);
  // With a band, or a threshold for each model, only Python knows which setting a handle moves.
  const isPlain = hasOneHandle && !address.searchParams.has("model_threshold");
  if (shows && name === "threshold" && typeof value === "number" && isPlain) {
    address.searchParams.set("threshold", String(value));
    return location.replace(address);
  }
  location.reload();
}

/**
 * @param {object} component
 * @param {{session: string, heard: number, lead: [run: number, key: string] | null}} component.data
 *   The session differs when the server has forgotten this viewer.
 * @param {typeof setState} component.setStateValue
 * @param {(name: string, value: unknown) => void} component.setTriggerValue
 */
export default function render({ data, setStateValue, setTriggerValue }) {
  if (session !== undefined && session !== data.session) {
    if (!isLeaving) reloadWithLastDrag();
    isLeaving = true;
    return;
  }
  setState = setStateValue;
  outbox = outbox.filter(({ number }) => number > data.heard);
  count = Math.max(count, data.heard);
  sayBack = () => setTriggerValue("back", true);
  if (session === undefined) {
    keepHistoryShort();
    addEventListener("click", closeMenu, true);
    addEventListener("cutline-message", post);
    new MutationObserver(dismissDialog).observe(document.body, { childList: true });
    const app = document.querySelector(`[${STATE}]`) ?? document.body;
    new MutationObserver(announceReturn).observe(app, { attributeFilter: [STATE] });
  }
  session = data.session;
  if (data.lead && data.lead[0] !== ledInRun) {
    ledInRun = data.lead[0];
    leadTo(data.lead[1]);
  }
}
