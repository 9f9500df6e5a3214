// What the browser keeps. Work goes to IndexedDB, which has room for files, and small settings go to web storage.
// A browser may refuse either. The work is then held in memory, and the page warns before it is closed.

const STORE = "records";
const unsaved = new Map(); // by key, {value, failed} for each write that is under way or has failed
const otherTabs = new BroadcastChannel("docnmt");

/** It fires "trouble" when `hasFailed` may have changed, and "elsewhere" with a key that another tab has taken up. */
export const events = new EventTarget();
export const hasFailed = () => [...unsaved.values()].some(({ value, failed }) => failed && value !== undefined);
export const announce = (key) => otherTabs.postMessage(key);

const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("docnmt", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
}).catch(() => null);

async function transact(mode, ask) {
  const transaction = (await database).transaction(STORE, mode);
  const request = ask(transaction.objectStore(STORE));
  transaction.commit(); // at once, so that a write outlives a reload that follows it
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function read(key) {
  const stored = await transact("readonly", (store) => store.get(key)).catch(() => undefined);
  return unsaved.has(key) ? unsaved.get(key).value : stored;
}

/** The [key, value] of each record whose key begins with `prefix`. */
export async function readAll(prefix) {
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  const stored = await transact("readonly", (store) => store.getAllKeys(range)).catch(() => []);
  const keys = new Set([...stored, ...unsaved.keys()].filter((key) => key.startsWith(prefix)));
  const records = await Promise.all([...keys].map(async (key) => [key, await read(key)]));
  return records.filter(([, value]) => value !== undefined);
}

/** Each record is written by itself, so a file that finds no room takes no correction with it. `undefined` deletes. */
export async function write(key, value) {
  const entry = { value, failed: Boolean(unsaved.get(key)?.failed) };
  unsaved.set(key, entry);
  try {
    await transact("readwrite", (store) => (value === undefined ? store.delete(key) : store.put(value, key)));
    if (unsaved.get(key) === entry) unsaved.delete(key);
    announce(key);
  } catch {
    entry.failed = true;
  }
  events.dispatchEvent(new Event("trouble"));
}

/** For when room has been made. */
export function retry() {
  for (const [key, { value, failed }] of unsaved) if (failed) write(key, value);
}

function settings(area) {
  const values = new Map(); // those that the browser has refused
  return {
    get(name) {
      try {
        return values.get(name) ?? window[area].getItem(`docnmt.${name}`) ?? "";
      } catch {
        return "";
      }
    },
    set(name, value) {
      try {
        window[area].setItem(`docnmt.${name}`, value);
        values.delete(name);
      } catch {
        values.set(name, value);
      }
    },
  };
}

export const ofTab = settings("sessionStorage");
export const ofBrowser = settings("localStorage");

otherTabs.onmessage = ({ data }) => events.dispatchEvent(new CustomEvent("elsewhere", { detail: data }));
addEventListener("beforeunload", (event) => {
  if ([...unsaved.values()].some(({ value }) => value !== undefined)) event.preventDefault();
});
