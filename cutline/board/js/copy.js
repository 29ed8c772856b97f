/** A button that copies a piece of text. */

/** @import { Mount } from "./types.js" */

import { make } from "./dom.js";

const CONFIRM_MS = 1500;

/** @type {Mount<"copy">} */
export function mount({ label, text }) {
  const node = make("button", "cl-button", label);
  node.type = "button";
  node.ariaLive = "polite";
  node.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      node.textContent = text.includes("\n") ? "Copied" : `Copied ${text}`;
      setTimeout(() => node.replaceChildren(label), CONFIRM_MS);
    } catch {
      // A page served without HTTPS has no clipboard.
      window.prompt("Copy this:", text);
    }
  });
  return { node };
}
