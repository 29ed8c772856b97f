/** Keeps Present on through a reload, in this tab alone: a link must not switch it on for a class. */

const KEY = "cutline-presenting";
let isFirst = true;

/** @param {{data: {on: boolean}, setTriggerValue: (name: string, value: boolean) => void}} component */
export default function render({ data: { on }, setTriggerValue }) {
  try {
    if (isFirst && !on && sessionStorage.getItem(KEY) === "true") setTriggerValue("resumed", true);
    else sessionStorage.setItem(KEY, String(on));
  } catch {
    // A frame on another site may forbid storage. Present then lasts until a reload.
  }
  isFirst = false;
}
