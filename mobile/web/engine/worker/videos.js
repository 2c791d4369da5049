// Video files, with their own timestamps and sound. Mediabunny unpacks them and the browser decodes them.
import { ALL_FORMATS, BlobSource, Input, VideoSampleSink } from "../../vendor/mediabunny.js";
import { soundsOf } from "./sounds.js";
/** @import { Drawable } from "./pictures-worker.js" */
/** @import { Decode } from "./sounds.js" */

const LONGEST_SIDE = 8192;
const STEP_S = 0.0115; // slow motion is thinned to about 60 frames a second
const MISSING_S = 0.5; // a video that ends this long before it says it will has been cut off

/** @param {Blob} file */
const opened = (file) => new Input({ source: new BlobSource(file), formats: ALL_FORMATS });

/**
 * The names of the troubles are those of mobile/web/browser/host.py.
 * @param {Blob} file
 * @returns {Promise<{start: number, duration: number, trouble?: string}>}
 */
export async function lookInto(file) {
  const refuse = (/** @type {string} */ trouble) => ({ start: 0, duration: 0, trouble });
  const input = opened(file);
  try {
    const track = file.size ? await input.getPrimaryVideoTrack() : null;
    if (!track) return refuse(file.size ? "format" : "empty");
    if (Math.max(await track.getDisplayWidth(), await track.getDisplayHeight()) > LONGEST_SIDE) return refuse("size");
    if (!(await track.canDecode())) return refuse("codec");
    const start = Math.max(await track.getFirstTimestamp(), 0);
    return { start, duration: Math.max((await track.computeDuration()) - start, STEP_S) };
  } catch {
    return refuse("format");
  } finally {
    input.dispose();
  }
}

/**
 * Each must be drawn before the next is asked for.
 * @param {Blob | string} file Or its address.
 * @param {() => void} noteCutOff
 * @param {Decode} decodeOnPage
 * @returns {AsyncGenerator<Drawable>}
 */
export async function* framesOf(file, noteCutOff, decodeOnPage) {
  const input = opened(typeof file === "string" ? await (await fetch(file)).blob() : file);
  let [latest, end] = [-Infinity, -Infinity];
  try {
    const [track, audio] = [await input.getPrimaryVideoTrack(), await input.getPrimaryAudioTrack()];
    if (!track) return;
    const sounds = soundsOf(audio, decodeOnPage);
    let upcoming = await sounds.next();
    const hears = !upcoming.done;
    for await (const sample of new VideoSampleSink(track).samples(0)) {
      try {
        const t = sample.timestamp;
        end = t + sample.duration;
        if (t < latest + STEP_S) continue;
        const sound = [];
        for (; !upcoming.done && upcoming.value.end <= t; upcoming = await sounds.next()) sound.push(upcoming.value);
        const warning = audio && !hears && latest === -Infinity ? "deaf" : undefined;
        const [width, height] = [sample.displayWidth, sample.displayHeight];
        latest = t;
        const upright = sample.rotation || sample.flip ? undefined : sample.toVideoFrame();
        yield { t, width, height, sound, warning, upright, draw: (context, ...size) => sample.draw(context, 0, 0, ...size) };
      } finally {
        sample.close();
      }
    }
    if (end < ((await track.getDurationFromMetadata()) ?? 0) - MISSING_S) noteCutOff();
  } catch (error) {
    if (latest === -Infinity) throw error;
    noteCutOff();
  } finally {
    input.dispose();
  }
}
