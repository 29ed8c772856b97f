/** A Plotly figure that is drawn once, under marks that move. */

/** @import { Mount } from "./types.js" */
/** @import { Mark, Scales } from "./marks.js" */

import { make, nearest } from "./dom.js";
import { draggable } from "./drag.js";
import { addHeading, IMAGE_WIDTH } from "./heading.js";
import { MARKS } from "./marks.js";
import { themed } from "./theme.js";

// The size of text for which Python gives a figure's margins.
const MARGINS_FIT_PX = 12.5;

/** @type {Mount<"chart">} */
export function mount(spec, board) {
  const node = make("div", "cl-plot");
  /** @type {any} Plotly keeps its state on the element. */
  const plot = make("div", "cl-plotly");
  const overlay = make("div", "cl-overlay");
  const marks = spec.marks.map((each) => {
    const mark = /** @type {(spec: any) => Mark} */ (MARKS[each.kind])(each);
    const { stop } = board.follow(each, (at) => scales && mark.update(at, scales));
    return { ...mark, stop };
  });
  overlay.append(...marks.map((mark) => mark.node));
  overlay.hidden = true;
  overlay.ariaHidden = "true";
  node.append(plot, overlay);

  /** @type {any} */
  let Plotly;
  /** @type {Scales | undefined} */
  let scales;
  let drawn = "";
  let destroyed = false;

  const align = () => {
    const { xaxis, yaxis } = plot._fullLayout;
    if (!xaxis) return;
    /** @type {(axis: any) => (value: number | null) => number} */
    const scale = (axis) => (value) => (value === null ? NaN : axis.l2p(axis.c2l(value, true)));
    scales = { x: scale(xaxis), y: scale(yaxis), width: xaxis._length, height: yaxis._length };
    Object.assign(overlay.style, {
      left: `${xaxis._offset}px`,
      top: `${yaxis._offset}px`,
      width: `${scales.width}px`,
      height: `${scales.height}px`,
    });
    overlay.hidden = false;
    for (const mark of marks) mark.update(mark.stop(), scales);
  };

  const draw = () => {
    const { clientWidth: width, clientHeight: height } = node;
    const { color, fontFamily: family, fontSize } = getComputedStyle(node);
    const look = [width, height, color, fontSize].join();
    if (!Plotly || !width || destroyed || look === drawn) return;
    const { data, layout } = themed(spec.figure, node);
    // The same `uirevision` keeps the reader's zoom through a resize or a new theme.
    Object.assign(layout, { width, height, uirevision: "kept" });
    Object.assign(layout.font, { family, size: parseFloat(fontSize) });
    const growth = Math.max(1, layout.font.size / MARGINS_FIT_PX);
    for (const side in layout.margin) layout.margin[side] *= growth;
    for (const { title } of [layout.xaxis, layout.yaxis]) {
      if (title) title.font = { size: layout.font.size + 0.5 };
    }
    Plotly.react(plot, data, layout, config(Plotly, download)).then(() => destroyed || align());
    if (!drawn) listen();
    drawn = look;
  };

  const listen = () => {
    plot.on("plotly_afterplot", align);
    plot.on("plotly_relayout", (/** @type {object} */ change) => {
      // One zoom ends zooming, so that the next press moves the control again.
      const zoomed = Object.keys(change).some((key) => key.includes("range"));
      if (zoomed && plot._fullLayout.dragmode) Plotly.relayout(plot, { dragmode: false });
    });
  };

  /** @param {"png" | "svg"} format */
  const download = (format) => {
    const { xaxis, yaxis } = plot._fullLayout;
    const figure = structuredClone(spec.figure);
    const { layout } = figure;
    for (const mark of marks) mark.draw(mark.stop(), figure, xaxis.range.map(xaxis.r2d));
    Object.assign(layout.xaxis, { range: xaxis.range });
    Object.assign(layout.yaxis, { range: yaxis.range });
    const captions = node.closest("figure")?.querySelectorAll("figcaption p") ?? [];
    // biome-ignore lint/performance/useDomNodeTextContent: words hidden at this stop must stay out.
    const said = [...captions].map((each) => /** @type {HTMLElement} */ (each).innerText);
    const { spoken, caption } = board.control;
    const top = addHeading(layout, spec.title, [...said, spoken[board.stop()], caption]);
    layout.margin = { ...layout.margin, t: top + layout.margin.t, l: 84, r: 28, b: 64 };
    layout.paper_bgcolor = layout.plot_bgcolor = "white";
    const filename = spec.title.toLowerCase().match(/\w+/g)?.join("-") ?? "chart";
    const size = { width: IMAGE_WIDTH, height: top + 480, scale: format === "png" ? 2 : 1 };
    Plotly.downloadImage(themed(figure, node, "light"), { format, filename, ...size });
  };

  if (spec.pick) {
    const [xs, ys] = spec.pick;
    node.classList.add("cl-picks");
    draggable(node, board, ({ target }) => {
      const onPlot = target instanceof Element && target.matches(".nsewdrag");
      if (!scales || !onPlot || plot._fullLayout.dragmode) return null;
      Plotly.Fx.unhover(plot);
      const { left, top } = overlay.getBoundingClientRect();
      const [across, up] = [xs.map(scales.x), ys?.map(scales.y)];
      return ({ clientX, clientY }) =>
        nearest(xs.length, (i) =>
          Math.hypot(across[i] + left - clientX, up ? up[i] + top - clientY : 0),
        );
    });
  }

  const sizes = new ResizeObserver(draw);
  board.plotly().then(
    (loaded) => {
      Plotly = loaded;
      if (!destroyed) sizes.observe(node);
    },
    () => plot.append(make("p", "cl-aside", "The chart could not be loaded. Reload the page.")),
  );

  return {
    node,
    restyle: draw,
    destroy() {
      destroyed = true;
      sizes.disconnect();
      if (drawn) Plotly.purge(plot);
    },
  };
}

/**
 * @param {any} Plotly
 * @param {(format: "png" | "svg") => void} download
 */
function config(Plotly, download) {
  /** @type {(format: "png" | "svg", icon: unknown) => object} */
  const saver = (format, icon) => {
    const title = `Download as ${format.toUpperCase()}`;
    return { name: title, title, icon, click: () => download(format) };
  };
  const savers = [saver("png", Plotly.Icons.camera), saver("svg", Plotly.Icons.disk)];
  return {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    showAxisDragHandles: false,
    doubleClick: false,
    modeBarButtons: [["zoom2d", "resetScale2d"], savers],
  };
}
