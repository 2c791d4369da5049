// The service worker. It keeps one whole build of the site, each file under its hash, so builds are never mixed and
// an update downloads only what has changed. The builder puts it at the site's root, with SITE on the first line.
// offline.js is the page's side.
/* global SITE */
/** @import { Holding, Hitch } from "./offline-messages.js" */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = worker.registration.scope;
const ON_DEMAND = /-gpu\.|^demo-/; // WebGPU's files and the other games' demos are kept once they have been asked for
const EXTRA = /^demo\.mp4$|\.txt$|^icon-\d+\.png$/; // a match needs none of these, so they come last and may fail
const CACHE = `spit-referee ${root}`;
const SNAPSHOT = `spit-referee bytecode ${root}`; // as in worker/snapshot.js
const STALLED_MS = 30_000;
/** @type {Record<string, {hash: string, unpacked?: string}>} */
// @ts-expect-error: the builder defines it
const files = SITE;
const wanted = Object.keys(files).filter((name) => !ON_DEMAND.test(name));
const [needed, extras] = [wanted.filter((name) => !EXTRA.test(name)), wanted.filter((name) => EXTRA.test(name))];

/** The host answered, but not with this build's file. */
class WrongFile extends Error {}

/** @param {string} name */
const addressOf = (name) => `${root}${name}?v=${encodeURIComponent(files[name].hash)}`;

/**
 * @param {unknown} error
 * @returns {Hitch}
 */
function hitchOf(error) {
  if (error instanceof WrongFile) return "site";
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return "room";
  return name === "TypeError" || name === "AbortError" ? "network" : "storage";
}

/**
 * A connection that goes dead may never say so, and no other try can begin until this one ends.
 * @param {string} address
 * @param {RequestCache} cache
 */
async function fetched(address, cache) {
  const stop = new AbortController();
  let timer = 0;
  const allowTime = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), STALLED_MS);
  };
  try {
    allowTime();
    const got = await fetch(address, { cache, signal: stop.signal });
    const reader = got.body?.getReader();
    const pieces = [];
    for (let piece; (piece = (await reader?.read())?.value); allowTime()) pieces.push(piece);
    const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    return { bytes, type: got.headers.get("Content-Type") ?? "" };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A host may still give an older build's file, or a page of its own. Some unpack a .gz file on the way.
 * @param {string} name
 * @param {string} address
 * @param {RequestCache} cache
 */
async function checked(name, address, cache) {
  const got = await fetched(address, cache);
  const hash = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", got.bytes))));
  if (hash !== files[name].hash && hash !== files[name].unpacked) throw new WrongFile(`${name} is not this build's`);
  return { ...got, isPacked: name.endsWith(".gz") && hash === files[name].hash };
}

/**
 * First from wherever the page got it, which is in the browser's cache. The answer is a copy, since a page may not be
 * answered with a redirect, and many hosts send index.html on to the folder.
 * @param {string} name
 * @param {boolean} staysPacked It then takes a third of the room, and each start is slower.
 */
async function download(name, staysPacked = false) {
  const known = name.endsWith(".gz") ? addressOf(name) : root + name;
  const { bytes, type, isPacked } = await checked(name, known, "force-cache").catch(() => checked(name, addressOf(name), "reload"));
  if (isPacked && staysPacked) return new Response(bytes);
  const body = isPacked ? await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob() : bytes;
  return new Response(body, { headers: { "Content-Type": name.endsWith(".wasm.gz") ? "application/wasm" : type, "X-Kept": "1" } });
}

/** @param {string[]} names */
async function lacking(names) {
  const kept = new Set((await (await caches.open(CACHE)).keys()).map(({ url }) => url));
  return names.filter((name) => !kept.has(addressOf(name)));
}

/**
 * One failure stops none of the others, so the next try has less to fetch.
 * @param {string[]} names
 * @returns {Promise<Hitch | null>}
 */
async function keep(names, staysPacked = false) {
  const cache = await caches.open(CACHE);
  const tries = await Promise.allSettled(names.map(async (name) => cache.put(addressOf(name), await download(name, staysPacked))));
  const hitches = tries.flatMap((one) => (one.status === "rejected" ? [hitchOf(one.reason)] : []));
  return hitches.includes("room") ? "room" : (hitches[0] ?? null);
}

/** With too little room it tries a smaller copy. Part of a copy is of no use, so it leaves that room to the matches. */
async function keepNeeded() {
  const lacked = await lacking(needed);
  let hitch = await keep(lacked);
  if (hitch !== "room") return hitch;
  // What earlier tries stored goes too, unless a build is in use that may need it.
  const names = worker.registration.active ? lacked : needed;
  const [cache, snapshot] = [await caches.open(CACHE), await caches.open(SNAPSHOT)];
  const giveBack = () => Promise.all(names.map((name) => cache.delete(addressOf(name))));
  await giveBack();
  // A whole cache that is deleted keeps its room for as long as Python's worker holds it.
  for (const request of await snapshot.keys()) await snapshot.delete(request);
  hitch = await keep(names, true);
  if (hitch === "room") await giveBack();
  return hitch;
}

/**
 * @param {boolean} mends Whether to fetch what is lacking first.
 * @returns {Promise<Holding>}
 */
async function holding(mends) {
  try {
    const hitch = mends ? ((await keepNeeded()) ?? (await keep(await lacking(extras)))) : null;
    return { isWhole: !(await lacking(needed)).length, lacks: await lacking(extras), hitch };
  } catch (error) {
    return { isWhole: false, lacks: extras, hitch: hitchOf(error) };
  }
}

/** A build that is not whole is not installed, so it never takes the place of one that is. */
async function install() {
  const hitch = await keepNeeded().catch(hitchOf);
  if (!hitch) return;
  for (const page of await worker.clients.matchAll({ includeUncontrolled: true })) page.postMessage({ hitch });
  throw new Error(`The copy is not whole: ${hitch}`);
}

async function activate() {
  const cache = await caches.open(CACHE);
  const own = new Set(Object.keys(files).map(addressOf));
  for (const request of await cache.keys()) if (!own.has(request.url)) await cache.delete(request);
  await worker.clients.claim();
}

/** @param {string} name */
async function answer(name) {
  const kept = await caches.match(addressOf(name), { cacheName: CACHE }).catch(() => null);
  if (kept) return kept;
  const got = await download(name);
  const cache = await caches.open(CACHE).catch(() => null); // with a network, the app still opens
  await cache?.put(addressOf(name), got.clone()).catch(() => {});
  return got;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(holding(event.data.mends).then((held) => event.ports[0].postMessage(held))));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "");
  const name = address.slice(root.length) || "index.html";
  if (address.startsWith(root) && Object.hasOwn(files, name)) event.respondWith(answer(name));
});
