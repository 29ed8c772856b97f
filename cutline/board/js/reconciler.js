/** Decides where a board's controls stand when both a hand and Python may move them. */

/** @import { BoardSpec, OnCommit } from "./types.js" */
/** @typedef {ReturnType<typeof import("./board.js").mount>} Mounted */

/**
 * What Python sends with a board on every run.
 * @typedef {object} Header
 * @property {object} place Says which board this is, and goes back with each message.
 * @property {string} id Differs when the spec does.
 * @property {number[] | null} values Where the controls stood before any drag on this board.
 * @property {number} revision Differs when Python, and not a hand, has moved them.
 */

/**
 * @typedef {object} Host
 * @property {(spec: BoardSpec, starts: number[], onCommit: OnCommit) => Mounted} mount
 * @property {(message: {name: string, value: unknown, revision?: number}) => void} send
 * @property {{drag?: {header: string, values: number[]}}} memory Python does not echo a drag, so
 *   the last one is kept here for when its board is mounted again.
 */

/**
 * A state machine. Headers take turns, and each waits until no hand is on the board. A new id then
 * mounts a new board, and a new revision moves the controls, unless a drag ended during the wait.
 */
export class Reconciler {
  /** @type {Header | undefined} */ header;
  /** @type {Mounted | undefined} */ board;
  #turn = Promise.resolve();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /** @type {(header: Header, open: () => Promise<BoardSpec>) => Promise<void>} */
  receive(header, open) {
    const applied = this.#turn.then(() => this.#apply(header, open));
    this.#turn = applied.catch(() => {});
    return applied;
  }

  /** @type {(header: Header, open: () => Promise<BoardSpec>) => Promise<void>} */
  async #apply(header, open) {
    const { drag } = this.host.memory;
    const spec = header.id === this.header?.id ? undefined : await open();
    await this.board?.released();
    const isPythons = header.revision !== this.header?.revision && this.host.memory.drag === drag;
    if (spec) {
      const wanted = drag?.header === JSON.stringify(header) ? drag.values : header.values;
      const shown = (!isPythons && this.board?.values()) || [];
      const starts = spec.controls.map(({ values }, at) =>
        values.includes(shown[at]) ? shown[at] : (wanted?.[at] ?? spec.starts[at]),
      );
      this.board?.destroy();
      this.board = this.host.mount(spec, starts, (name, value) => this.#commit(name, value));
    } else if (isPythons && header.values) {
      this.board?.moveTo(header.values);
    }
    this.header = header;
  }

  /** @type {OnCommit} */
  #commit(name, value) {
    if (this.board && typeof value === "number") {
      this.host.memory.drag = { header: JSON.stringify(this.header), values: this.board.values() };
    }
    this.host.send({ name, value, revision: this.header?.revision });
  }
}
