/** Pressing and dragging with a mouse, a pen or a finger. */

/** @import { Context } from "./types.js" */

const CLICK_MS = 100;
export const SLIDE_PX = 6;

/**
 * @param {HTMLElement} surface
 * @param {Context} board
 * @param {(event: PointerEvent) => ((event: PointerEvent) => number) | null} grab
 *   Called on a press. It returns the way from a pointer to a stop, or null to ignore the press.
 */
export function draggable(surface, board, grab) {
  /** @type {((event: PointerEvent) => number) | null} */
  let locate = null;
  /** @type {PointerEvent | null} Where a finger landed, until it slides sideways. */
  let landed = null;
  /** @param {Event} event WebKit would select the text that a held pointer passes over. */
  const selectNothing = (event) => surface.isConnected && event.preventDefault();

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || locate) return;
    locate = grab(event);
    if (!locate) return;
    surface.setPointerCapture(event.pointerId);
    addEventListener("selectstart", selectNothing);
    board.hold(true);
    // A finger that lands may be about to scroll, so it moves nothing until it slides or lifts.
    landed = event.pointerType === "touch" ? event : null;
    if (!landed) board.move(locate(event));
  });
  surface.addEventListener("pointermove", (event) => {
    if (!locate || !event.isPrimary) return;
    if (landed) {
      // The first moves of a scroll arrive here too, before the browser takes it over.
      const [across, down] = [event.clientX - landed.clientX, event.clientY - landed.clientY];
      if (Math.abs(across) <= Math.max(Math.abs(down), SLIDE_PX)) return;
      landed = null;
    }
    board.move(locate(event));
  });
  surface.addEventListener("pointerup", (event) => {
    const hasScrolled = landed && Math.abs(event.clientY - landed.clientY) > SLIDE_PX;
    if (locate && event.isPrimary && !hasScrolled) board.move(locate(event));
  });
  surface.addEventListener("lostpointercapture", (event) => {
    if (!locate || event.target !== surface) return;
    locate = null;
    removeEventListener("selectstart", selectNothing);
    board.commit();
    board.hold(false);
  });
}

/**
 * The board is held meanwhile, since one that was replaced in mid-press would lose the click.
 * @type {(node: HTMLElement, board: Context, act: () => void) => void}
 */
export function pressable(node, board, act) {
  node.addEventListener("click", act);
  node.addEventListener("pointerdown", ({ button, isPrimary }) => {
    if (button !== 0 || !isPrimary) return;
    board.hold(true);
    const pressed = new AbortController();
    for (const type of ["click", "pointercancel", "contextmenu"]) {
      addEventListener(type, () => pressed.abort(), { signal: pressed.signal });
    }
    // A finger leaves before its click arrives, and some lifts bring no click.
    const leave = () => setTimeout(() => pressed.abort(), CLICK_MS);
    node.addEventListener("pointerleave", leave, { signal: pressed.signal });
    pressed.signal.onabort = () => board.hold(false);
  });
}
