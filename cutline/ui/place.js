/** Keeps a lesson's step after # in the address, and the reader's place when the step changes. */

let shown = "";
let addressed = "";
let pressed = "";

document.addEventListener("click", ({ target }) => {
  const ways = [".st-key-lesson-next", ".st-key-lesson-previous"];
  pressed = ways.find((way) => target instanceof Element && target.closest(way)) ?? "";
});

/**
 * @param {{
 *   data: {lesson: string, anchors: string[], at: number},
 *   setTriggerValue: (name: string, value: string) => void,
 * }} component
 */
export default function render({ data: { lesson, anchors, at }, setTriggerValue }) {
  const agree = () => {
    if (location.pathname.split("/").filter(Boolean).at(-1) !== lesson) return;
    const asked = location.hash.slice(1);
    // An address that we wrote ourselves is only the step that the reader has just left.
    const isNew = lesson + location.hash !== addressed;
    if (isNew && anchors.includes(asked) && asked !== anchors[at]) {
      setTriggerValue("asked", asked);
    } else {
      const hash = at ? `#${anchors[at]}` : "";
      history.replaceState(history.state, "", location.pathname + location.search + hash);
    }
    addressed = lesson + location.hash;
  };
  agree();
  window.onhashchange = agree;

  if (shown !== `${lesson}/${at}`) {
    // On a phone, Next is at the foot of one screen, and the next must open at its title.
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    // A new lesson replaces the button that a presenter has just pressed.
    const button = pressed && document.querySelector(`.st-key-lesson-bar ${pressed} button`);
    if (button instanceof HTMLElement) button.focus();
  }
  shown = `${lesson}/${at}`;
}
