/** Moving the control with a mouse, a pen or a finger. */

/** @import { Context } from "./types.js" */

/**
 * @param {HTMLElement} surface
 * @param {Context} board
 * @param {(event: PointerEvent) => ((event: PointerEvent) => number) | null} grab
 *   Called on a press. It returns the way from a pointer to a stop, or null to ignore the press.
 */
export function draggable(surface, board, grab) {
  /** @type {((event: PointerEvent) => number) | null} */
  let locate = null;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    locate = grab(event);
    if (!locate) return;
    surface.setPointerCapture(event.pointerId);
    board.hold(true);
    // A finger that lands may be about to scroll, so it moves nothing until it slides or lifts.
    if (event.pointerType !== "touch") board.move(locate(event));
  });
  surface.addEventListener("pointermove", (event) => {
    if (locate && event.isPrimary) board.move(locate(event));
  });
  surface.addEventListener("pointerup", (event) => {
    if (locate && event.isPrimary) board.move(locate(event));
  });
  surface.addEventListener("lostpointercapture", (event) => {
    if (!locate || event.target !== surface) return;
    locate = null;
    board.commit();
    board.hold(false);
  });
}
