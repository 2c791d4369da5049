// The service worker. It keeps one whole build of the site, each file under its hash, so builds are never mixed and
// an update downloads only what has changed. The builder puts it at the site's root, with SITE on the first line.
/* global SITE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = worker.registration.scope;
const CACHE = `spit-referee ${root}`;
/** @type {Record<string, {hash: string}>} */
// @ts-expect-error: the builder defines it
const files = SITE;

/** @param {string} name */
const addressOf = (name) => `${root}${name}?v=${encodeURIComponent(files[name].hash)}`;

/** @param {string} name */
async function download(name) {
  const integrity = `sha256-${files[name].hash}`;
  // Some hosts unpack a .gz file on the way, which changes its hash. gzip has a check of its own.
  const got = await fetch(addressOf(name), name.endsWith(".gz") ? {} : { integrity });
  if (!got.ok) throw new Error(`${name}: ${got.status}`);
  // A copy, since a page may not be answered with a redirect, and many hosts send index.html on to the folder.
  return new Response(await got.blob(), { headers: { "Content-Type": got.headers.get("Content-Type") ?? "" } });
}

async function install() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {string} */ name) =>
    (await cache.match(addressOf(name))) ?? cache.put(addressOf(name), await download(name));
  await Promise.all(Object.keys(files).map(keep));
}

async function activate() {
  const cache = await caches.open(CACHE);
  const wanted = new Set(Object.keys(files).map(addressOf));
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  await worker.clients.claim();
}

async function takeOver() {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (tabs.filter((tab) => tab.url.startsWith(root)).length <= 1) await worker.skipWaiting();
}

/** @param {string} name */
async function answer(name) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(addressOf(name));
  if (kept) return kept;
  const got = await download(name);
  await cache.put(addressOf(name), got.clone()).catch(() => {});
  return got;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "");
  const name = address.slice(root.length) || "index.html";
  if (address.startsWith(root) && Object.hasOwn(files, name)) event.respondWith(answer(name));
});
