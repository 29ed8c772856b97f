/** Marks that move above a still chart, and the same marks as Plotly draws them in an image. */

/** @import { Marks, Styled } from "./types.js" */

import { make, onChange } from "./dom.js";

/**
 * From data to pixels inside the plot. A missing value gives NaN.
 * @typedef {object} Scales
 * @property {(value: number | null) => number} x
 * @property {(value: number | null) => number} y
 * @property {number} width
 * @property {number} height
 */

/**
 * @typedef {object} Mark
 * @property {Element} node
 * @property {(stop: number, scales: Scales) => void} update
 * @property {(stop: number, figure: any, xRange: number[]) => void} draw
 */

const SVG = "http://www.w3.org/2000/svg";

/** @param {Styled} spec */
const colorOf = (spec) => `var(--cl-${spec.color})`;

/** @type {(value: number, most: number) => number} */
const clamp = (value, most) => Math.max(0, Math.min(most, value));

/**
 * @param {Styled} spec
 * @param {string} classes
 */
function labelled(spec, classes) {
  const node = make("div", classes);
  node.style.color = colorOf(spec);
  const text = document.createTextNode("");
  if (spec.texts) node.appendChild(make("span", "cl-mark-label")).append(text);
  const set = onChange((/** @type {string} */ shown) => (text.data = shown));
  return { node, setLabel: (/** @type {number} */ stop) => set(spec.texts?.[stop] ?? "") };
}

/** @param {string} text */
export const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/**
 * A line through the points that `at` gives for a stop, or the area inside it.
 * @param {Styled & {look?: string}} spec
 * @param {(stop: number) => (number | null)[][]} at
 * @returns {Mark}
 */
function polyline(spec, at) {
  const color = colorOf(spec);
  const node = document.createElementNS(SVG, "svg");
  const line = node.appendChild(document.createElementNS(SVG, "polyline"));
  node.classList.add("cl-path");
  node.style.color = color;
  if (spec.look === "dashed") node.style.strokeDasharray = "7 5";
  if (spec.look === "area") node.style.cssText += "fill: currentcolor; stroke: none; opacity: 0.16";
  return {
    node,
    update(stop, { x, y }) {
      const [xs, ys] = at(stop);
      const points = xs.map((across, index) => `${x(across)},${y(ys[index])}`);
      line.setAttribute("points", points.filter((each) => !each.includes("NaN")).join(" "));
    },
    draw(stop, figure) {
      const [x, y] = at(stop);
      const style = { color, width: 3, dash: spec.look === "dashed" ? "dash" : "solid" };
      const area = { mode: "none", fill: "toself", fillcolor: color, opacity: 0.16 };
      const drawn = spec.look === "area" ? area : { mode: "lines", line: style };
      figure.data.push({ x, y, showlegend: false, ...drawn });
    },
  };
}

/** @type {{[K in keyof Marks]: (spec: Marks[K]) => Mark}} */
export const MARKS = {
  point(spec) {
    const { node, setLabel } = labelled(spec, "cl-point");
    if (spec.name) node.dataset.mark = spec.name;
    const setSide = onChange((/** @type {string} */ side) => (node.dataset.side = side));
    const setHidden = onChange((/** @type {boolean} */ hidden) => (node.hidden = hidden));
    return {
      node,
      update(stop, { x, y, width, height }) {
        const [left, top] = [x(spec.x[stop]), y(spec.y[stop])];
        setHidden(Number.isNaN(left + top));
        node.style.transform = `translate(${left}px, ${top}px)`;
        if (!spec.texts) return;
        setSide(`${left > width / 2 ? "left" : "right"} ${top > height * 0.8 ? "above" : "below"}`);
        setLabel(stop);
      },
      draw(stop, figure) {
        figure.data.push({
          x: [spec.x[stop]],
          y: [spec.y[stop]],
          mode: "markers+text",
          text: [literal(spec.texts?.[stop] ?? "")],
          textposition: "bottom right",
          marker: { size: 13, color: colorOf(spec), line: { color: "white", width: 2 } },
          showlegend: false,
          cliponaxis: false,
        });
      },
    };
  },

  rule(spec) {
    const { node, setLabel } = labelled(spec, "cl-line");
    const setSide = onChange((/** @type {string} */ side) => (node.dataset.side = side));
    return {
      node,
      update(stop, { x, width }) {
        const left = x(spec.x[stop]);
        node.style.transform = `translateX(${left}px)`;
        if (spec.texts) setSide(`${left > width / 2 ? "left" : "right"} below`);
        setLabel(stop);
      },
      draw(stop, figure) {
        const [at, line] = [spec.x[stop], { color: colorOf(spec), width: 2 }];
        figure.layout.shapes.push({
          type: "line",
          x0: at,
          x1: at,
          yref: "paper",
          y0: 0,
          y1: 1,
          line,
        });
      },
    };
  },

  region(spec) {
    const { node, setLabel } = labelled(spec, "cl-region");
    const [bottom, top] = spec.band;
    const isLeft = spec.side === "left";
    const tint = node.appendChild(make("div", "cl-tint"));
    tint.style.transformOrigin = spec.side;
    node.style.setProperty("--outcome", colorOf(spec));
    node.dataset.side = `${spec.side} ${top === 1 ? "above" : "below"}`;
    node.style.inset = `${(1 - top) * 100}% 0 ${bottom * 100}%`;
    return {
      node,
      update(stop, { x, width }) {
        const share = clamp(x(spec.x[stop]) / width, 1);
        tint.style.transform = `scaleX(${isLeft ? share : 1 - share})`;
        setLabel(stop);
      },
      draw(stop, { layout }, [low, high]) {
        const at = Math.max(low, Math.min(high, spec.x[stop]));
        const [x0, x1] = isLeft ? [low, at] : [at, high];
        const fill = { fillcolor: colorOf(spec), opacity: 0.16, line: { width: 0 } };
        layout.shapes.push({ type: "rect", x0, x1, yref: "paper", y0: bottom, y1: top, ...fill });
        if (!spec.texts) return;
        const place = {
          xref: "paper",
          yref: "paper",
          x: isLeft ? 0 : 1,
          y: top === 1 ? 1 : bottom,
        };
        layout.annotations.push({ ...place, text: literal(spec.texts[stop]), showarrow: false });
      },
    };
  },

  text(spec) {
    const node = make("div", "cl-figure-text");
    const set = onChange((/** @type {string} */ shown) => (node.textContent = shown));
    return {
      node,
      update(stop, { x, y }) {
        Object.assign(node.style, { left: `${x(spec.x)}px`, top: `${y(spec.y)}px` });
        set(spec.texts[stop]);
      },
      draw(stop, { layout }) {
        const font = { size: 40, weight: 700, color: "var(--cl-ink)" };
        const text = literal(spec.texts[stop]);
        layout.annotations.push({ x: spec.x, y: spec.y, text, font, showarrow: false });
      },
    };
  },

  curve: (spec) => polyline(spec, (stop) => [spec.x[stop], spec.y[stop]]),

  path: (spec) =>
    polyline(spec, (stop) =>
      [spec.x, spec.y].map((each) => (spec.fromEnd ? each.slice(stop) : each.slice(0, stop + 1))),
    ),
};
