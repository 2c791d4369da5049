// The service worker. It keeps one whole build of the site, each file under its hash, so builds are never mixed and
// an update downloads only what has changed. The builder puts it at the site's root, with SITE on the first line.
/* global SITE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = worker.registration.scope;
const FOR_WEBGPU = /-gpu\./; // these are kept once they have been asked for
const CACHE = `spit-referee ${root}`;
/** @type {Record<string, {hash: string}>} */
// @ts-expect-error: the builder defines it
const files = SITE;

/** @param {string} name */
const addressOf = (name) => `${root}${name}?v=${encodeURIComponent(files[name].hash)}`;

/**
 * A host may still give an older build's file. Some unpack a .gz file on the way, which changes its hash.
 * @param {string} name
 * @param {string} address
 * @param {RequestCache} cache
 */
async function checked(name, address, cache) {
  const got = await fetch(address, { cache });
  const bytes = new Uint8Array(await got.arrayBuffer());
  const hash = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
  const isPacked = name.endsWith(".gz") && bytes[0] === 0x1f;
  const isWhole = hash === files[name].hash || (name.endsWith(".gz") && !isPacked);
  if (!got.ok || !isWhole) throw new Error(`${name} is not this build's`);
  // It is kept unpacked, so that each start is quicker. And it is a copy, since a page may not be answered with a
  // redirect, and many hosts send index.html on to the folder.
  const body = isPacked ? new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")) : bytes;
  const type = name.endsWith(".wasm.gz") ? "application/wasm" : (got.headers.get("Content-Type") ?? "");
  return new Response(body, { headers: { "Content-Type": type, "X-Kept": "1" } });
}

/**
 * First from wherever the page got it, which is in the browser's cache.
 * @param {string} name
 */
function download(name) {
  const known = name.endsWith(".gz") ? addressOf(name) : root + name;
  return checked(name, known, "force-cache").catch(() => checked(name, addressOf(name), "reload"));
}

async function install() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {string} */ name) =>
    (await cache.match(addressOf(name))) ?? cache.put(addressOf(name), await download(name));
  await Promise.all(Object.keys(files).filter((name) => !FOR_WEBGPU.test(name)).map(keep));
}

async function activate() {
  const cache = await caches.open(CACHE);
  const wanted = new Set(Object.keys(files).map(addressOf));
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  await worker.clients.claim();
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
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "");
  const name = address.slice(root.length) || "index.html";
  if (address.startsWith(root) && Object.hasOwn(files, name)) event.respondWith(answer(name));
});
