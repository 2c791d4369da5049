// Chromium frees what messages leave behind only in a full garbage collection, and puts those off for minutes.
// A large buffer brings one on. It is never written to, so it takes no memory there; in other browsers it might.

const EVERY_MS = 10_000;
const LARGE = 80e6; // V8 collects once buffers have grown by 64 MB

let sweptAt = 0;

/** For each thread to call with every message of a steady stream. */
export function sweep() {
  if (!("userAgentData" in navigator) || performance.now() < sweptAt + EVERY_MS) return;
  sweptAt = performance.now();
  try {
    new ArrayBuffer(LARGE);
  } catch {
    // There was no room, and it has collected in trying to make some.
  }
}
