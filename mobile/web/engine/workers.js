// Starts the two workers. The page runs this first, so that their scripts load while its own do.

/** @type {(failure: {part: string, cause: string}) => void} */
let fail;
/** The first error in either, by the parts in troubles.js. */
export const failure = /** @type {Promise<Parameters<typeof fail>[0]>} */ (new Promise((resolve) => (fail = resolve)));

/** @param {string} job */
function hire(job) {
  const worker = new Worker(new URL(`worker/${job}-worker.js?${job}`, import.meta.url), { type: "module", name: job });
  worker.onerror = ({ message }) => {
    if (message) fail({ part: message.includes("SyntaxError") ? "browser" : "stopped", cause: message });
    else fail({ part: "download", cause: `${job}-worker.js, or a file that it needs, could not be loaded` });
  };
  return worker;
}

export const [refereeWorker, picturesWorker] = ["referee", "pictures"].map(hire);
