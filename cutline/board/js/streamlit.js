/** Streamlit inlines this module and calls it on every run, so it fetches the others by address. */

/** @type {Promise<typeof import("./hosted.js")> | undefined} */
let hosted;

/**
 * @param {object} component
 * @param {Uint8Array} component.data A line of JSON, then the packed board.
 * @param {HTMLElement} component.parentElement
 */
export default function render({ data, parentElement }) {
  const node = /** @type {HTMLElement} */ (parentElement.querySelector(".cl-host"));
  const end = data.indexOf("\n".charCodeAt(0));
  const { assets, ...header } = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  const packed = data.slice(end + 1);
  // Every page is one step below the app's own address.
  hosted ??= import(new URL(`${assets}hosted.js`, location.href).href);
  hosted
    .then(({ show }) => show(node, header, packed))
    .catch((error) => {
      node.textContent = "The board could not be loaded. Reload the page.";
      reportError(error);
    });
}
