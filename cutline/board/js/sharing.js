/** What the Share page's buttons do in the browser. Streamlit inlines this module. */

// 120 mm at 600 dots an inch, which is what journals ask of line drawings. It suits a slide too.
const PNG_WIDTH = 2835;

/**
 * The clipboard's own interface is missing on a team server without HTTPS, and this way is not.
 * @param {Record<string, string>} formats
 */
function copy(formats) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.preventDefault();
    for (const [type, text] of Object.entries(formats)) event.clipboardData?.setData(type, text);
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/**
 * @param {string} svg
 * @param {string} name
 */
async function savePng(svg, name) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = PNG_WIDTH;
  canvas.height = Math.round((PNG_WIDTH * image.naturalHeight) / image.naturalWidth);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: name }).click();
}

/**
 * @param {object} component
 * @param {{label: string, copies?: Record<string, string>, svg: string, name: string}} component.data
 * @param {HTMLElement} component.parentElement
 */
export default function render({ data, parentElement }) {
  const button = /** @type {HTMLButtonElement} */ (parentElement.querySelector("button"));
  button.textContent = data.label;
  button.onblur = () => (button.textContent = data.label);
  button.onclick = () => {
    if (!data.copies) savePng(data.svg, data.name);
    else button.textContent = copy(data.copies) ? "Copied" : "Select it and copy by hand";
  };
}
