// A video's sound, in short pieces at the referee's rate.
import { AudioSampleSink, BufferTarget, EncodedAudioPacketSource, EncodedPacketSink, Mp4OutputFormat, Output } from "../../vendor/mediabunny.js";
import { Resampler } from "./resampler.js";
/** @import { EncodedPacket, InputAudioTrack } from "../../vendor/mediabunny.js" */
/** @import { Sound } from "./pictures-worker.js" */

/** @typedef {(file: ArrayBuffer, rate: number) => Promise<Float32Array>} Decode As in engine/decoding.js. */
/** @typedef {AsyncGenerator<{t: number, rate: number, mono: Float32Array}>} Pieces */

const IS_WEBKIT_GTK = /Linux.*AppleWebKit\/605/.test(navigator.userAgent);
const STRETCH_S = 5;
const RUN_UP = 8; // packets of the stretch before, since a decoder's first samples are wrong or left out
const PIECE = 1024;

/**
 * There are none if it cannot be decoded.
 * @param {InputAudioTrack | null} track
 * @param {Decode} decodeOnPage
 * @returns {AsyncGenerator<Sound & {end: number}>}
 */
export async function* soundsOf(track, decodeOnPage) {
  if (!track) return;
  let resampler;
  try {
    const pieces = (await track.canDecode()) ? decodedHere(track) : decodedBy(decodeOnPage, track);
    for await (const { t, rate, mono } of pieces) yield (resampler ??= new Resampler(rate)).take(t, mono);
  } catch {
    // The pictures can be judged without the rest of the sound.
  }
}

/**
 * @param {InputAudioTrack} track
 * @returns {Pieces}
 */
async function* decodedHere(track) {
  for await (const sample of new AudioSampleSink(track).samples()) {
    const { numberOfFrames, numberOfChannels, sampleRate, timestamp } = sample;
    const asWhole = IS_WEBKIT_GTK && sample.format.startsWith("f32"); // it crashes unless it has to convert them
    const [mono, plane] = [new Float32Array(numberOfFrames), new (asWhole ? Int16Array : Float32Array)(numberOfFrames)];
    for (let planeIndex = 0; planeIndex < numberOfChannels; planeIndex++) {
      sample.copyTo(plane, { planeIndex, format: asWhole ? "s16-planar" : "f32-planar" });
      for (let n = 0; n < numberOfFrames; n++) mono[n] += plane[n] / numberOfChannels / (asWhole ? 32768 : 1);
    }
    sample.close();
    yield { t: timestamp, rate: sampleRate, mono };
  }
}

/**
 * Safari before 26 decodes only whole files, and a whole video would not fit in memory. So each stretch of sound is
 * made into a file. Decoders differ in how much they drop at its start, so its samples are counted back from its end.
 * @param {Decode} decode
 * @param {InputAudioTrack} track
 * @returns {Pieces}
 */
async function* decodedBy(decode, track) {
  const rate = await track.getSampleRate();
  /** @type {EncodedPacket[]} */
  let runUp = [];
  for await (const packets of stretchesOf(track)) {
    const all = [...runUp, ...packets];
    const decoded = await decode(await asFile(track, all), rate);
    const end = endOf(all);
    const wanted = decoded.subarray(Math.max(decoded.length - Math.round((end - packets[0].timestamp) * rate), 0));
    for (let at = 0; at < wanted.length; at += PIECE) {
      yield { t: end - (wanted.length - at) / rate, rate, mono: wanted.subarray(at, at + PIECE) };
    }
    runUp = all.slice(-RUN_UP);
  }
}

/** @param {InputAudioTrack} track */
async function* stretchesOf(track) {
  /** @type {EncodedPacket[]} */
  const packets = [];
  for await (const packet of new EncodedPacketSink(track).packets()) {
    if (packets.length && packet.timestamp >= packets[0].timestamp + STRETCH_S) yield packets.splice(0);
    packets.push(packet);
  }
  if (packets.length) yield packets;
}

/**
 * A file may say that its last packet is short, but that decodes to as many samples as the one before.
 * @param {EncodedPacket[]} packets
 */
function endOf(packets) {
  const [last, before = last] = packets.slice(-2).reverse();
  return last.timestamp + Math.max(last.duration, last.timestamp - before.timestamp);
}

/**
 * @param {InputAudioTrack} track
 * @param {EncodedPacket[]} packets
 */
async function asFile(track, packets) {
  const [codec, decoderConfig] = [await track.getCodec(), await track.getDecoderConfig()];
  if (!codec || !decoderConfig) throw new Error("The sound's codec is unknown");
  const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source);
  await output.start();
  for (const [n, packet] of packets.entries()) {
    const duration = (packets[n + 1]?.timestamp ?? endOf(packets)) - packet.timestamp;
    await source.add(packet.clone({ timestamp: packet.timestamp - packets[0].timestamp, duration }), { decoderConfig });
  }
  await output.finalize();
  return /** @type {ArrayBuffer} */ (output.target.buffer);
}
