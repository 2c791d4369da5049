// The page's side of offline-worker.js. A browser refuses that worker on a certificate which it does not trust.

const PATIENCE_MS = 1000;

/** After the first start, when the large files are in the browser's cache already. It also looks for an update. */
export async function keepForOffline() {
  const registering = navigator.serviceWorker?.register(new URL("../offline-worker.js", import.meta.url));
  await registering?.then((registration) => registration.update()).catch(() => {});
}

/** An update is taken only before Python has started, and never while another tab still runs the old files. */
export async function takeUpdate() {
  const workers = navigator.serviceWorker;
  const waiting = (await workers?.getRegistration().catch(() => {}))?.waiting;
  if (!waiting || !workers.controller) return;
  workers.addEventListener("controllerchange", () => location.reload());
  waiting.postMessage("take over");
  await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
}
