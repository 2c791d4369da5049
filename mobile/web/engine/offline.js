// The page's side of offline-worker.js. A browser refuses that worker on a certificate which it does not trust.

/**
 * After the first start, when the large files are in the browser's cache already. It also looks for an update, which
 * the browser takes once the app is closed. Taking one under an open page can leave that page's requests unanswered.
 */
export async function keepForOffline() {
  const registering = navigator.serviceWorker?.register(new URL("../offline-worker.js", import.meta.url));
  await registering?.then((registration) => registration.update()).catch(() => {});
}
