// The page's end of track-worker.js.

const COMPARE_EVERY_MS = 500; // the phone may be turned over at any time

/**
 * A camera's frames, upright. None come while it is not sure which way up they are, or if the browser cannot do this.
 * @param {MediaStreamTrack} track
 * @param {HTMLVideoElement} video It shows that track.
 * @param {number} mostWaiting
 * @returns {{frames: ReadableStream<VideoFrame>, stop: () => void}}
 */
export function relay(track, video, mostWaiting) {
  const worker = new Worker(new URL("track-worker.js", import.meta.url), { type: "module" });
  const copy = track.clone();
  try {
    worker.postMessage({ track: copy, room: mostWaiting }, [/** @type {Transferable} */ (copy)]);
  } catch (error) {
    copy.stop();
    worker.terminate();
    throw error;
  }
  const compare = async () => {
    const bitmap = await createImageBitmap(video);
    worker.postMessage({ bitmap }, [bitmap]);
  };
  const comparing = setInterval(() => compare().catch(() => {}), COMPARE_EVERY_MS);
  /** @type {TransformStream<VideoFrame, VideoFrame>} */
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const stop = () => {
    clearInterval(comparing);
    worker.onmessage = ({ data }) => data?.close();
    worker.postMessage({ stop: true });
    writer.close().catch(() => {});
  };
  worker.onerror = () => (stop(), worker.terminate());
  worker.onmessage = ({ data: frame }) => (frame ? writer.write(frame).then(() => worker.postMessage({ room: 1 })) : stop());
  return { frames: readable, stop };
}
