/** People who sit in a matrix's cells, and cross to another when the counts change. */

/** @import { Mount } from "./types.js" */

import { make, onChange } from "./dom.js";
import { portrait } from "./person.js";

/**
 * Each of `teams` shares two cells. Its first `count[stop]` members sit in the first. Everyone has
 * a seat of their own in both, so only those who change cell move.
 * @type {Mount<"seats">}
 */
export function mount({ matrix, teams, icon }, board) {
  const node = make("div", "cl-seats");
  node.append(board.build(matrix));
  /** @type {{at: (stop: number) => string, sit: (cell: string) => void}[]} */
  const people = [];
  /** @type {(cell: string, seat: number) => string} */
  let place = () => "";
  /** @type {(() => void)[]} */
  const reseat = [];

  for (const { cells, size, count } of teams) {
    for (let rank = 0; rank < size; rank++) {
      const person = node.appendChild(portrait(icon));
      /** @param {number} stop */
      const at = (stop) => cells[rank < count[stop] ? 0 : 1];
      /** @param {string} cell */
      const sit = (cell) => {
        person.dataset.of = cell;
        person.style.transform = place(cell, cell === cells[0] ? rank : size - 1 - rank);
      };
      people.push({ at, sit: onChange(sit) });
      reseat.push(() => sit(at(board.stop())));
    }
  }

  const measure = () => {
    const origin = node.getBoundingClientRect();
    if (!origin.width) return;
    /** @type {Record<string, {left: number, top: number, width: number, height: number}>} */
    const rooms = {};
    for (const cell of node.querySelectorAll(".cl-cell")) {
      const box = cell.getBoundingClientRect();
      const top = Math.max(
        ...[...cell.children].map((each) => each.getBoundingClientRect().bottom),
      );
      rooms[cell.getAttribute("data-cell") ?? ""] = {
        left: box.left - origin.left + 6,
        top: top - origin.top + 2,
        width: box.width - 12,
        height: box.bottom - top - 6,
      };
    }
    const most = Math.max(...teams.map((team) => team.size));
    const width = Math.min(...Object.values(rooms).map((room) => room.width));
    const height = Math.min(...Object.values(rooms).map((room) => room.height));
    const fits = [1, 2, 3, 4, 5, 6, 7, 8].map((rows) =>
      Math.min(height / rows, width / Math.ceil(most / rows)),
    );
    const pitch = Math.max(...fits);
    const across = Math.floor(width / pitch + 1e-6);
    place = (cell, seat) => {
      const left = rooms[cell].left + (seat % across) * pitch;
      return `translate(${left}px, ${rooms[cell].top + Math.floor(seat / across) * pitch}px)`;
    };
    // A new size is no journey, so everyone is put in place before moves are animated again.
    node.classList.remove("cl-seated");
    node.style.setProperty("--person", `${pitch * 0.92}px`);
    for (const each of reseat) each();
    node.getBoundingClientRect();
    node.classList.add("cl-seated");
  };
  const sizes = new ResizeObserver(measure);
  sizes.observe(node);

  return {
    node,
    update(stop) {
      for (const { at, sit } of people) sit(at(stop));
    },
    destroy: () => sizes.disconnect(),
  };
}
