// Video files, with their own timestamps and sound. Mediabunny unpacks them and the browser decodes them.
import { ALL_FORMATS, AudioSampleSink, BlobSource, Input, VideoSampleSink } from "../../vendor/mediabunny.js";
import { Resampler } from "./resampler.js";
/** @import { InputAudioTrack } from "../../vendor/mediabunny.js" */
/** @import { Drawable, Sound } from "./pictures-worker.js" */

const IS_WEBKIT_GTK = /Linux.*AppleWebKit\/605/.test(navigator.userAgent);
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
 * @returns {AsyncGenerator<Drawable>}
 */
export async function* framesOf(file, noteCutOff) {
  const input = opened(typeof file === "string" ? await (await fetch(file)).blob() : file);
  let [latest, end] = [-Infinity, -Infinity];
  try {
    const [track, audio] = [await input.getPrimaryVideoTrack(), await input.getPrimaryAudioTrack()];
    if (!track) return;
    const hears = await audio?.canDecode();
    const sounds = soundsOf(hears ? audio : null);
    let upcoming = await sounds.next();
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
        const upright = sample.rotation ? undefined : sample.toVideoFrame();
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

/**
 * @param {InputAudioTrack | null} track
 * @returns {AsyncGenerator<Sound & {end: number}>}
 */
async function* soundsOf(track) {
  if (!track) return;
  let resampler;
  try {
    for await (const sample of new AudioSampleSink(track).samples()) {
      const { numberOfFrames, numberOfChannels, sampleRate, timestamp } = sample;
      const asWhole = IS_WEBKIT_GTK && sample.format.startsWith("f32"); // it crashes unless it has to convert them
      const [mono, plane] = [new Float32Array(numberOfFrames), new (asWhole ? Int16Array : Float32Array)(numberOfFrames)];
      for (let planeIndex = 0; planeIndex < numberOfChannels; planeIndex++) {
        sample.copyTo(plane, { planeIndex, format: asWhole ? "s16-planar" : "f32-planar" });
        for (let n = 0; n < numberOfFrames; n++) mono[n] += plane[n] / numberOfChannels / (asWhole ? 32768 : 1);
      }
      sample.close();
      yield (resampler ??= new Resampler(sampleRate)).take(timestamp, mono);
    }
  } catch {
    // The pictures can be judged without the rest of the sound.
  }
}
