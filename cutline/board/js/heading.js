/** The title and caption of a saved chart. Plotly wraps no text, so the lines are broken here. */

import { make } from "./dom.js";
import { literal } from "./marks.js";

export const IMAGE_WIDTH = 720;
const EDGE = 20;
const FAMILY = "Arial, Helvetica, sans-serif";
// Plotly's own spacing of lines.
const LEADING = 1.3;

/**
 * Put the title and the paragraphs at the top of an image. Returns the height that they take.
 * @param {any} layout
 * @param {string} title
 * @param {string[]} paragraphs
 */
export function addHeading(layout, title, paragraphs) {
  const [large, small] = [20, 14];
  const heading = lines(title, `bold ${large}px`);
  const caption = paragraphs.flatMap((each) => lines(each, `${small}px`));
  layout.font = { ...layout.font, family: FAMILY, size: small };
  layout.title = {
    text: heading.join("<br>"),
    font: { size: large, weight: 700, color: "var(--cl-ink)" },
    subtitle: { text: caption.join("<br>"), font: { size: small, color: "var(--cl-soft)" } },
    x: EDGE / IMAGE_WIDTH,
    y: 1,
    yanchor: "top",
    // Plotly measures from the top of one line, but from the first baseline of several.
    pad: { t: EDGE + (heading.length > 1 ? large * 0.7 : 0) },
  };
  return Math.ceil(2 * EDGE + LEADING * (heading.length * large + caption.length * small));
}

/**
 * @param {string} text
 * @param {string} font Its weight and size.
 */
function lines(text, font) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));
  ruler.font = `${font} ${FAMILY}`;
  /** @type {string[]} */
  const found = [];
  for (const word of text.match(/\S{1,40}\s*/gu) ?? []) {
    const longer = `${found.at(-1)}${word}`;
    const fits = found.length && ruler.measureText(longer).width <= IMAGE_WIDTH - 2 * EDGE;
    if (fits) found[found.length - 1] = longer;
    else found.push(word);
  }
  return found.map((each) => literal(each.trim()));
}
