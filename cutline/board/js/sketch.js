/** A plain curve against the number flagged. Plotly could not redraw one within a frame. */

/** @import { Context } from "./types.js" */

import { make, nearest } from "./dom.js";
import { draggable } from "./drag.js";
import { count } from "./numerals.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {Context} board */
export function sketch(board) {
  const [node, plot] = [make("div", "cl-sketch"), make("div", "cl-sketch-plot cl-picks")];
  const picture = plot.appendChild(document.createElementNS(SVG, "svg"));
  picture.setAttribute("viewBox", "0 0 100 100");
  picture.setAttribute("preserveAspectRatio", "none");
  const [shade, line] = ["path", "polyline"].map((tag) =>
    picture.appendChild(document.createElementNS(SVG, tag)),
  );
  const [top, bottom, end] = ["top", "bottom", "end"].map((each) =>
    make("span", `cl-sketch-${each}`),
  );
  const [named, dot] = [
    plot.appendChild(make("div")),
    plot.appendChild(make("i", "cl-sketch-dot")),
  ];
  node.append(top, bottom, plot, end);
  node.ariaHidden = "true";
  /** @type {[number, number][]} Each stop's place, in percent of the plot. */
  let places = [];

  /** @type {(mark: HTMLElement, stop: number) => void} */
  const put = (mark, stop) => {
    const [x, y] = places[stop];
    mark.hidden = Math.abs(x - 50) > 50.01;
    mark.style.inset = `${y}% auto auto ${x}%`;
    mark.classList.toggle("cl-leftward", x > 75);
  };
  draggable(plot, board, () => {
    const { left, width } = plot.getBoundingClientRect();
    return ({ clientX }) =>
      nearest(places.length, (stop) => Math.abs(left + (places[stop][0] * width) / 100 - clientX));
  });

  return {
    node,
    /** @param {number} stop */
    moveTo: (stop) => put(dot, stop),
    /**
     * @param {{x: number[], y: number[], allowed: boolean[], reach: number}} curve
     * @param {[string, number][]} marks
     * @param {(value: number) => string} show
     */
    draw({ x, y, allowed, reach }, marks, show) {
      // Far past the choice the curve only flattens the part that matters.
      const last = Math.min(Math.max(...x), ...x.filter((each) => each >= reach)) || 1;
      const shown = [...x.keys()].filter((stop) => x[stop] <= last);
      const heights = [0, ...shown.map((stop) => y[stop])];
      const [low, high] = [Math.min(...heights), Math.max(...heights)];
      // The stops run from left to right, as on the slider.
      const isFalling = x[0] > x[x.length - 1];
      places = x.map((each, at) => [
        100 * (isFalling ? 1 - each / last : each / last),
        (100 * (high - y[at])) / (high - low || 1),
      ]);
      line.setAttribute("points", shown.map((stop) => places[stop]).join(" "));
      const broken = shown.filter((stop, at) => at && !(allowed[stop] && allowed[stop - 1]));
      const boxes = broken.map(
        (stop) => `M${places[stop - 1][0]} 0H${places[stop][0]}V100H${places[stop - 1][0]}Z`,
      );
      shade.setAttribute("d", boxes.join(""));
      [top.textContent, bottom.textContent] = [show(high), show(low)];
      const span = isFalling ? `${count(last)} down to 0` : `0 to ${count(last)}`;
      end.textContent = `${span} flagged${broken.length ? ". Grey breaks a limit." : ""}`;
      named.replaceChildren(
        ...marks.map(([name, stop]) => {
          const mark = make("i", "cl-sketch-mark");
          mark.append(make("span", "", name));
          put(mark, stop);
          return mark;
        }),
      );
    },
  };
}
