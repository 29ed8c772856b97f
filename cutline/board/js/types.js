/** The shapes that the modules share. */

/** @typedef {Record<string, any>} Spec A view's options, as `views.py` writes them. */

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {number[]} values Ascending, one for each stop.
 * @property {string[]} spoken
 * @property {string | null} sends
 */

/** @typedef {{control: Control, root: Spec, start: number}} BoardSpec */

/** @typedef {(name: string, value: string | number) => void} OnCommit */

/**
 * What a view may ask of its board.
 * @typedef {object} Context
 * @property {HTMLElement} root
 * @property {Control} control
 * @property {() => number} stop
 * @property {(stop: number) => void} move Show a stop at once.
 * @property {(held: boolean) => void} hold Say that a hand has taken the control, or let go.
 * @property {() => void} commit Tell Python where the control stands.
 * @property {OnCommit | undefined} send Undefined where no Python is listening.
 * @property {(spec: Spec) => Node} build Mount a child view.
 * @property {() => Promise<any>} plotly
 */

/**
 * @typedef {object} View
 * @property {Node} node
 * @property {(stop: number) => void} [update]
 * @property {() => void} [restyle] Called when the theme changes.
 * @property {() => void} [destroy]
 */

export {};
