/** A question to answer first. An answer moves the control to the stop that settles it. */

/** @import { Mount } from "./types.js" */

import { make, stopAt } from "./dom.js";

const GLIDE_MS = 900;

/** @type {{question: string, chosen?: number, stop?: number} | undefined} The latest guess shown. */
let latest;

/** @type {Mount<"guess">} */
export function mount({ question, choices, right, why, shownAt }, board) {
  const node = make("section", "cl-guess");
  node.ariaLabel = "Guess first";
  const row = make("div", "cl-guess-choices");
  const answer = make("p", "cl-guess-answer");
  answer.role = "status";
  node.append(make("h2", "", "Guess first"), make("p", "", question), row, answer);
  const start = board.stop();
  let frame = 0;
  // A Display switch sends the same step again, which must carry on where it was.
  const kept = latest?.question === question ? latest : { question };
  latest = kept;
  const reveal = () => board.root.classList.toggle("cl-revealed", true);

  /** @param {number} target */
  const glide = (target) => {
    cancelAnimationFrame(frame);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return board.move(target);
    const [from, began] = [board.stop(), performance.now()];
    let reached = from;
    const step = () => {
      // The reader's own hand comes first.
      if (board.stop() !== reached) return;
      const part = Math.min(1, (performance.now() - began) / GLIDE_MS);
      reached = Math.round(from + (target - from) * part);
      board.move(reached);
      if (part < 1) frame = requestAnimationFrame(step);
    };
    step();
  };

  const buttons = choices.map((choice) => make("button", "cl-button", choice));
  /** @param {number} chosen */
  const judge = (chosen) => {
    kept.chosen = chosen;
    for (const each of buttons) each.ariaPressed = String(each === buttons[chosen]);
    buttons[right].classList.add("cl-guess-right");
    const verdict = chosen === right ? "Right. " : `Not so. Answer: ${choices[right]}. `;
    answer.replaceChildren(make("b", "", verdict), why);
    reveal();
  };
  for (const button of buttons) {
    Object.assign(button, { type: "button", ariaPressed: "false" });
    button.addEventListener("click", () => {
      judge(buttons.indexOf(button));
      // Where the picture lies below the words, it would otherwise move out of sight.
      const stage = board.root.querySelector(".cl-stage")?.getBoundingClientRect();
      if (stage && stage.bottom > innerHeight && stage.top >= node.getBoundingClientRect().bottom) {
        answer.scrollIntoView();
      }
      glide(stopAt(board.control.values, shownAt));
    });
  }
  row.append(...buttons);
  if (kept.chosen !== undefined) judge(kept.chosen);
  board.move(kept.stop ?? start);

  return {
    node,
    update(stop) {
      kept.stop = stop;
      if (stop !== start) reveal();
    },
    destroy: () => cancelAnimationFrame(frame),
  };
}
