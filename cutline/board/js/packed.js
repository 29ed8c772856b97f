/** What `render/embedding.py` has packed into the page. */

import { make } from "./dom.js";

/**
 * A notebook's boards share one Plotly, which lies in the page around their frames.
 * @param {string} name
 */
export const holder = (name) =>
  document.getElementById(`packed-${name}`) ??
  window.frameElement?.ownerDocument.getElementById(`packed-${name}`);

/** @param {string} name */
export function packed(name) {
  const text = atob(holder(name)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {string} name */
export function opened(name) {
  const stream = new Blob([packed(name)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

/** @type {Promise<unknown> | undefined} */
let loaded;

export async function plotly() {
  loaded ??= opened("plotly").then((source) => document.head.append(make("script", "", source)));
  await loaded;
  return /** @type {any} */ (window).Plotly;
}
