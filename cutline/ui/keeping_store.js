/**
 * Work in the browser's storage, all of it encrypted. A tab has its work's key in `sessionStorage`,
 * so what a closed tab leaves is unreadable. Keep on this device stores the key beside the work.
 */

/** @typedef {{name: string, sha256: string, size: number}} FileEntry */
/** @typedef {{id: string, on: ?string, upload: ?{main: FileEntry}, draft: ?object, parts: object, by_file?: object}} Snapshot */
/** @typedef {{state: Snapshot, slots: Record<string, string>}} Stored Slots hide the digests. */
/** @typedef {{id: string, key: number[]}} Work */

// Two apps under one host each have their own. Every page is one step below the app's address.
export const STORE = `cutline ${new URL(".", location.href).pathname}`;
const TABLES = ["sealed", "keys", "dates"];
// A page that is being reloaded takes a moment to let go.
const LOCK_MS = 700;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function connect() {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(STORE, 1);
    request.onupgradeneeded = () => TABLES.map((each) => request.result.createObjectStore(each));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // As when the viewer clears the site's data.
      request.result.onclose = () => {
        database = undefined;
      };
      resolve(request.result);
    };
  });
  return database;
}

/**
 * @param {string} table
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @param {IDBTransactionMode} mode
 * @returns {Promise<any>} The result, once it is committed.
 */
async function ask(table, act, mode = "readonly") {
  const transaction = (await connect()).transaction(table, mode);
  const request = act(transaction.objectStore(table));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {(table: string, name: string, value: unknown) => Promise<void>} */
const put = (table, name, value) => ask(table, (store) => store.put(value, name), "readwrite");
/** @type {(table: string, name: string | IDBKeyRange) => Promise<void>} */
const drop = (table, name) => ask(table, (store) => store.delete(name), "readwrite");
/** @type {(work: Work) => Promise<CryptoKey>} */
const cipher = ({ key }) =>
  crypto.subtle.importKey("raw", new Uint8Array(key), "AES-GCM", false, ["encrypt", "decrypt"]);

export const newKey = () => [...crypto.getRandomValues(new Uint8Array(32))];
/** @type {(id: string) => Promise<number[] | undefined>} */
export const deviceKey = (id) => ask("keys", (store) => store.get(id));
/** @type {(work: Work) => Promise<void>} */
export const keepOnDevice = ({ id, key }) => put("keys", id, key);
/** @type {(id: string) => Promise<void>} */
export const dropDeviceKey = (id) => drop("keys", id);
/** @type {(work: Work, slot: string) => Promise<void>} */
export const dropSlot = ({ id }, slot) => drop("sealed", `${id}/${slot}`);

/** @type {(work: Work, slot: string, bytes: BufferSource) => Promise<void>} */
export async function seal(work, slot, bytes) {
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const data = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await cipher(work), bytes);
  await put("dates", work.id, Date.now());
  await put("sealed", `${work.id}/${slot}`, { iv, data });
}

/** @type {(work: Work, slot: string) => Promise<ArrayBuffer | undefined>} */
export async function unseal(work, slot) {
  const found = await ask("sealed", (store) => store.get(`${work.id}/${slot}`));
  if (!found) return undefined;
  return crypto.subtle.decrypt({ name: "AES-GCM", iv: found.iv }, await cipher(work), found.data);
}

/** @type {(work: Work, stored: Stored) => Promise<void>} */
export const writeIndex = (work, stored) =>
  seal(work, "index", new TextEncoder().encode(JSON.stringify(stored)));

/** @type {(work: Work) => Promise<Stored | undefined>} */
export async function readIndex(work) {
  const bytes = await unseal(work, "index").catch(() => undefined);
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

/** @param {string} id */
export async function erase(id) {
  // "0" is the character after "/".
  await drop("sealed", IDBKeyRange.bound(`${id}/`, `${id}0`));
  await drop("dates", id);
}

/**
 * Only the tab that holds a work's lock writes to it.
 * @param {string} id
 * @returns {Promise<(() => void) | undefined>} The way to let go, unless another tab has it.
 */
export function lock(id) {
  return new Promise((resolve) => {
    const hold = () => new Promise((release) => resolve(() => release(null)));
    const signal = AbortSignal.timeout(LOCK_MS);
    navigator.locks.request(`${STORE}${id}`, { signal }, hold).catch(() => resolve(undefined));
  });
}

/** @param {string} id Unless it is open in a tab, or kept on the device. */
export function eraseUnused(id) {
  return navigator.locks.request(`${STORE}${id}`, { ifAvailable: true }, async (held) => {
    if (held && !(await deviceKey(id))) await erase(id);
  });
}

/** @param {number} ageMs Clear what closed tabs left at least this long ago. */
export async function sweep(ageMs) {
  for (const id of await ask("dates", (store) => store.getAllKeys())) {
    if ((await ask("dates", (store) => store.get(id))) < Date.now() - ageMs) await eraseUnused(id);
  }
}

/** @returns {Promise<(Work & {name: string, date: number})[]>} Newest first. */
export async function recentWork() {
  const found = [];
  for (const id of await ask("keys", (store) => store.getAllKeys())) {
    const work = { id, key: (await deviceKey(id)) ?? [] };
    const name = (await readIndex(work))?.state.upload?.main.name;
    if (name) found.push({ ...work, name, date: await ask("dates", (store) => store.get(id)) });
  }
  return found.sort((a, b) => b.date - a.date);
}
