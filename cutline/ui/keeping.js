/**
 * Keeps the tab's work in the browser, and gives it back to a server that has forgotten it.
 *
 * On every run Python sends a snapshot, which names its files by SHA-256. We store it, with each
 * file that we lack. After a reload we ask for the earlier session, if the server still has it.
 * Otherwise we send the files and then the snapshot.
 */

import { drawLine, drawPanel, notKept } from "./keeping_panel.js";
import {
  deviceKey,
  dropDeviceKey,
  dropSlot,
  erase,
  eraseUnused,
  keepOnDevice,
  lock,
  newKey,
  readIndex,
  recentWork,
  STORE,
  seal,
  sweep,
  unseal,
  writeIndex,
} from "./keeping_store.js";

/** @typedef {import("./keeping_store.js").Work & {release: () => void}} Held */
/** @typedef {import("./keeping_store.js").FileEntry} Entry */
/** @typedef {{key: string, path: string, state: ?import("./keeping_store.js").Snapshot, answers: number}} Said */

const HOUR_MS = 3_600_000;
const WEEK_MS = 7 * 24 * HOUR_MS;
const MOST_CHOSEN = 8;
const RETURNING = "Bringing back your work…";
const root = document.documentElement.classList;

/** @type {Said} What Python said last. */
let said;
/** @type {Held | undefined} */
let held;
/** @type {Held | undefined} Recent work that the server has been asked to open. */
let opening;
/** @type {import("./keeping_panel.js").Obstacle | undefined} */
let obstacle;
/** @type {string | undefined} The snapshot that storage last agreed with. */
let written;
/** The files for which there was no room, which are not tried again. */
let refused = "";
/** @type {{text: string, share?: number} | undefined} */
let progress;
/** @type {File[]} The viewer's latest files, which need not be fetched from the server. */
let chosen = [];
/** @type {{line?: HTMLElement, panel?: HTMLElement}} */
const places = {};
let saySent = () => {};
let queue = Promise.resolve();
let drawn = "";

/** @param {() => Promise<unknown>} job Jobs take turns, and each ends by drawing. */
function enqueue(job) {
  queue = queue.then(job).then(draw, (error) => {
    obstacle ??= error?.name === "QuotaExceededError" ? "full" : "blocked";
    return draw();
  });
}

/** @type {(state: object | null) => Entry[]} */
function filesIn(state) {
  const found = new Map();
  JSON.stringify(state, (_, each) => {
    if (each?.sha256 && "size" in each) found.set(each.sha256, each);
    return each;
  });
  return [...found.values()];
}

function drawProgress() {
  const why = obstacle && filesIn(said.state).length ? notKept(obstacle) : undefined;
  drawLine(places.line, progress?.text ?? why, progress?.share);
}

async function draw() {
  const recent = await recentWork().catch(() => []);
  const hasFiles = filesIn(said.state).length > 0;
  const isKept = !obstacle && hasFiles && held?.id === said.state?.id;
  const isOnDevice = recent.some(({ id }) => id === held?.id);
  const place = /** @type {"device" | "tab"} */ (isOnDevice ? "device" : "tab");
  const view = {
    where: isKept ? place : undefined,
    canKeep: isKept && !!said.state?.upload,
    recent,
  };
  root.toggle("cutline-has-work", hasFiles || recent.length > 0);
  // Drawing again would take a button from under the pointer.
  const shown = JSON.stringify([view.where, view.canKeep, recent.map(({ id }) => id)]);
  if (shown !== drawn) drawPanel(places.panel, view, ACTIONS);
  drawn = shown;
  drawProgress();
}

const ACTIONS = {
  /** @param {boolean} on */
  keep: (on) =>
    enqueue(async () => {
      if (held) await (on ? keepOnDevice(held) : dropDeviceKey(held.id));
      if (on) navigator.storage?.persist?.();
      written = "";
      await store();
    }),
  /** @param {string} id */
  forget: (id) => enqueue(() => dropDeviceKey(id).then(() => eraseUnused(id))),
  /** @param {import("./keeping_store.js").Work} work */
  open: (work) =>
    enqueue(async () => {
      opening?.release();
      const release = work.id === held?.id ? undefined : await lock(work.id);
      opening = release && { id: work.id, key: work.key, release };
      await giveBack(work, { id: release || work.id === held?.id ? work.id : newId() }, false);
    }),
};

/** For a copy of work that another tab has open, so that neither disturbs the other. */
const newId = () => crypto.randomUUID();

/** @type {(name: string, key?: string) => Promise<Response | undefined>} */
const fetchKept = (name, key = said.key) =>
  fetch(`${said.path}/kept:${name}`, { headers: { "Cutline-Key": key } }).then(
    (answer) => (answer.ok ? answer : undefined),
    () => undefined,
  );

/** @param {Entry} entry */
async function bytesOf({ sha256, size }) {
  for (const file of chosen.filter((each) => each.size === size)) {
    const bytes = await file.arrayBuffer().catch(() => new ArrayBuffer(0));
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    if (sha256 === [...digest].map((n) => n.toString(16).padStart(2, "0")).join("")) return bytes;
  }
  return (await fetchKept(sha256))?.arrayBuffer().catch(() => undefined);
}

/** @param {boolean} isWhole Whether storage has all the files of the work on screen. */
function point(isWhole) {
  const { id, key } = held ?? {};
  sessionStorage.setItem(STORE, JSON.stringify({ id, key, server: said.key, isWhole }));
}

/** At once, so that a reload finds the session even before its new work has been stored. */
function pointAtNewWork() {
  const id = said.state?.id;
  if (!id || id === held?.id || obstacle || !root.contains("cutline-looked")) return;
  try {
    if (!progress) sessionStorage.setItem(STORE, JSON.stringify({ id, server: said.key }));
  } catch {
    obstacle = "blocked";
  }
}

/** Bring storage into line with the latest snapshot. */
async function store() {
  let { state } = said;
  const text = JSON.stringify(state);
  // A new session has nothing yet, which is no reason to erase what may still come back.
  if (progress?.share !== undefined || (!state && written === undefined)) return;
  if (text === written) return;
  if (held && held.id !== state?.id) {
    if (!(await deviceKey(held.id))) await erase(held.id);
    held.release();
    held = undefined;
  }
  if (!state) {
    sessionStorage.removeItem(STORE);
    written = text;
    return;
  }
  if (!held && opening?.id === state.id) [held, opening] = [opening, undefined];
  held ??= {
    id: state.id,
    key: (await deviceKey(state.id)) ?? newKey(),
    release: (await lock(state.id)) ?? (() => {}),
  };
  // Only this work was chosen to stay, and not another file that was tried beside it.
  if (await deviceKey(held.id)) {
    const parts = state.on === "upload" ? state.parts : {};
    state = { ...state, draft: null, parts, by_file: {} };
  }
  const files = filesIn(state).map(({ sha256 }) => sha256);
  if (refused === `${held.id}${files}`) return point(false);
  try {
    if (await write(held, state)) written = text;
    [obstacle, refused] = [undefined, ""];
  } catch (error) {
    refused = `${held.id}${files}`;
    if (!(await deviceKey(held.id))) await erase(held.id);
    throw error;
  }
}

/**
 * @param {Held} work
 * @param {import("./keeping_store.js").Snapshot} state
 * @returns {Promise<boolean>} False when the server did not give a file. The next run tries again.
 */
async function write(work, state) {
  const old = (await readIndex(work))?.slots ?? {};
  /** @type {typeof old} */
  const slots = {};
  for (const entry of filesIn(state)) {
    const slot = old[entry.sha256] ?? newId();
    slots[entry.sha256] = slot;
    if (old[entry.sha256]) continue;
    point(false);
    const bytes = await bytesOf(entry);
    if (!bytes) return false;
    // What closed tabs have left may be what fills the storage.
    const attempt = () => seal(work, slot, bytes);
    await attempt().catch(() => sweep(HOUR_MS).then(attempt));
  }
  await writeIndex(work, { state, slots });
  point(true);
  for (const [digest, slot] of Object.entries(old)) if (!slots[digest]) await dropSlot(work, slot);
  return true;
}

/** @type {(name: string, body: Blob, onSent?: (bytes: number) => void) => Promise<void>} */
function send(name, body, onSent) {
  // Unlike `fetch`, this reports how much has gone.
  const request = new XMLHttpRequest();
  request.open("PUT", `${said.path}/kept:${name}`);
  request.setRequestHeader("Cutline-Key", said.key);
  request.setRequestHeader("Cutline-File", name === "request" ? name : "Your%20file");
  request.upload.onprogress = ({ loaded }) => onSent?.(loaded);
  return new Promise((resolve, reject) => {
    request.onloadend = () => (request.status === 204 ? resolve() : reject(new Error(name)));
    request.send(body);
  });
}

/**
 * @param {import("./keeping_store.js").Work} work
 * @param {{id: string, server?: string}} request With `server`, that session is taken over.
 * @param {boolean} isReload
 */
async function giveBack(work, request, isReload) {
  const stored = request.server ? undefined : await readIndex(work);
  if (!stored && !request.server) return;
  const files = filesIn(stored?.state ?? null);
  const total = files.reduce((sum, { size }) => sum + size, 1);
  let done = 0;
  /** @param {number} bytes */
  const report = (bytes) => {
    progress = { text: RETURNING, share: (done + bytes) / total };
    if (stored) drawProgress();
  };
  try {
    report(0);
    for (const { sha256, size } of files) {
      await send(
        sha256,
        new Blob([(await unseal(work, stored?.slots[sha256] ?? "")) ?? ""]),
        report,
      );
      done += size;
    }
    await send(
      "request",
      new Blob([JSON.stringify({ ...request, isReload, state: stored?.state })]),
    );
    saySent();
  } catch {
    progress = { text: "Your work could not be sent to the server. Reload the page to try again." };
  }
}

async function resume() {
  if (!isSecureContext) {
    obstacle = "insecure";
    return;
  }
  const last = JSON.parse(sessionStorage.getItem(STORE) ?? "null");
  if (!last) return;
  // A duplicated tab has the first one's `sessionStorage`, but cannot have its lock.
  const release = await lock(last.id);
  const key = last.key ?? (await deviceKey(last.id)) ?? newKey();
  held = release && { id: last.id, key, release };
  const server = release && (await fetchKept("alive", last.server)) ? last.server : undefined;
  if (server || last.isWhole)
    await giveBack({ id: last.id, key }, { id: held?.id ?? newId(), server }, true);
}

/** @param {Event} event Before `transfers.js` empties the input. */
function noteChosen({ target }) {
  if (!(target instanceof HTMLInputElement && target.files)) return;
  chosen = [...target.files, ...chosen].slice(0, MOST_CHOSEN);
}

function start() {
  document.addEventListener("change", noteChosen, true);
  addEventListener("focus", () => enqueue(async () => {}));
  enqueue(() =>
    resume().finally(() => root.toggle("cutline-looked", progress?.share === undefined)),
  );
  enqueue(async () => isSecureContext && sweep(WEEK_MS));
}

/**
 * @param {object} component
 * @param {Said | {isPanel: true}} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: unknown) => void} component.setTriggerValue
 */
export default function render({ data, parentElement, setTriggerValue }) {
  if ("isPanel" in data) {
    if (places.panel !== parentElement) drawn = "";
    places.panel = parentElement;
    if (said) enqueue(async () => {});
    return;
  }
  const before = said;
  // The server has forgotten us, and `connection.js` is about to reload the page.
  if (before && before.key !== data.key) return;
  said = data;
  places.line = parentElement;
  saySent = () => setTriggerValue("sent", true);
  if (!before) start();
  else if (before.answers !== data.answers) {
    progress = undefined;
    root.add("cutline-looked");
  }
  pointAtNewWork();
  if (isSecureContext) enqueue(store);
  else enqueue(async () => {});
}
