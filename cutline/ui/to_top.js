/** Scrolls the page to its top whenever the screen's name changes. */

/** @type {string | undefined} */
let shown;

/** @param {{data: string}} component */
export default function render({ data }) {
  if (data !== shown) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  shown = data;
}
