/** Keeps a lesson's step after # in the address, and the reader's place when the step changes. */

let shown = "";
let addressed = "";
let pressed = "";

/** @type {string | null} */
let ownHeading = null;

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const ways = [".st-key-lesson-next", ".st-key-lesson-previous"];
  pressed = ways.find((way) => target.closest(way)) ?? "";
  if (ownHeading && target.closest(".st-key-lesson-own-data")) scrollToHeading(ownHeading);
});

/** @param {string} text On the page that is about to open, under a board that comes later still. */
function scrollToHeading(text) {
  const watcher = new MutationObserver(() => {
    const found = [...document.querySelectorAll("summary p")].find((p) => p.textContent === text);
    if (!found || !document.querySelector(".cl-bar .cl-slider")) return;
    watcher.disconnect();
    found.scrollIntoView({ block: "center" });
    if (!found.closest("details")?.open) found.closest("summary")?.click();
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  addEventListener("pointerdown", () => watcher.disconnect(), { once: true });
}

/**
 * @param {{
 *   data: {lesson: string, anchors: string[], at: number, heading: string | null},
 *   setTriggerValue: (name: string, value: string) => void,
 * }} component
 */
export default function render({ data: { lesson, anchors, at, heading }, setTriggerValue }) {
  ownHeading = heading;
  /** @param {string} unnamed The step that an address without one asks for. */
  const agree = (unnamed) => {
    if (location.pathname.split("/").filter(Boolean).at(-1) !== lesson) return;
    const asked = location.hash.slice(1) || unnamed;
    // An address that we wrote ourselves is only the step that the reader has just left.
    const isNew = lesson + location.hash !== addressed;
    const hash = at ? `#${anchors[at]}` : "";
    if (isNew && anchors.includes(asked) && asked !== anchors[at]) {
      setTriggerValue("asked", asked);
    } else if (hash !== location.hash) {
      // Each step is an entry in the history, so that Back returns to the one before.
      const isStep = !isNew && shown.startsWith(`${lesson}/`) && shown !== `${lesson}/${at}`;
      // `connection.js` has changed `history.pushState`, which would keep them out.
      const write = History.prototype[isStep ? "pushState" : "replaceState"];
      write.call(history, history.state, "", location.pathname + location.search + hash);
    }
    addressed = lesson + location.hash;
  };
  agree("");
  window.onhashchange = () => agree(anchors[0]);

  if (shown !== `${lesson}/${at}`) {
    // On a phone, Next is at the foot of one screen, and the next must open at its title.
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    // A new lesson replaces the button that a presenter has just pressed.
    const button = pressed && document.querySelector(`.st-key-lesson-bar ${pressed} button`);
    if (button instanceof HTMLElement) button.focus();
  }
  shown = `${lesson}/${at}`;
}
