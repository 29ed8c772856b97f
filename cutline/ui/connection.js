/** What every page needs of the browser: a short history, and a way back from a lost connection. */

const STATE = "data-test-connection-state";
const isConnected = () => document.querySelector(`[${STATE}="CONNECTED"]`) !== null;

/** @type {string | undefined} */
let session;
let sayBack = () => {};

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

/** Streamlit reconnects in silence, even to a server that has never heard of this page. */
function announceReturn() {
  if (!isConnected()) return;
  dispatchEvent(new Event("cutline-back"));
  sayBack();
}

/**
 * @param {object} component
 * @param {{session: string}} component.data Differs when the server has forgotten this viewer.
 * @param {(name: string, value: unknown) => void} component.setTriggerValue
 */
export default function render({ data, setTriggerValue }) {
  sayBack = () => setTriggerValue("back", true);
  if (session === undefined) {
    keepHistoryShort();
    new MutationObserver(dismissDialog).observe(document.body, { childList: true });
    const app = document.querySelector(`[${STATE}]`) ?? document.body;
    new MutationObserver(announceReturn).observe(app, { attributeFilter: [STATE] });
  } else if (session !== data.session) {
    location.reload();
  }
  session = data.session;
}
