// Opens the camera, by the right lens, and the microphone if it may.
import { makeWayForMicrophone } from "./audio.js";
import { chooseLens, rearLenses } from "./lenses.js";

const RAW_SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };

/**
 * @typedef {{rear: boolean, microphone: boolean, lens?: string | null, fps?: number}} Wanted A lens that is named is remembered.
 * @typedef {{names: string[], open: string | null}} Lenses The rear ones, with the best first.
 * @typedef {{stream: MediaStream, close: () => void}} Opened
 */

/**
 * @param {Wanted} wanted
 * @returns {Promise<Opened & {lenses: Lenses}>}
 */
export async function openCamera({ rear, microphone, lens: name, fps = 60 }) {
  if (!navigator.mediaDevices) throw new DOMException("", "SecurityError");
  // Given a `max`, Chromium drops any frame that seems to come early.
  const format = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: fps } };
  const any = () => open({ ...format, facingMode: rear ? "environment" : "user" }, microphone);
  /** @param {import("./lenses.js").Lens} lens Some that are listed will not open. */
  const by = (lens) =>
    open({ ...format, deviceId: { exact: lens.id } }, microphone).catch((error) => (error.name === "NotAllowedError" ? Promise.reject(error) : any()));

  const known = rear ? chooseLens(await rearLenses(), name) : undefined;
  let opened = await (known ? by(known) : any());
  const lenses = await rearLenses();
  const inUse = () => lenses.find(({ label }) => label === opened.stream.getVideoTracks()[0].label);
  const found = rear && !known ? chooseLens(lenses, name) : undefined;
  if (found && found !== inUse()) {
    microphone = opened.stream.getAudioTracks().length > 0; // it is not asked for twice
    opened.close(); // a phone opens one lens at a time
    opened = await by(found);
  }
  return { ...opened, lenses: { names: lenses.map((lens) => lens.name), open: inUse()?.name ?? null } };
}

/**
 * @param {MediaTrackConstraints} video
 * @param {boolean} microphone
 * @returns {Promise<Opened>}
 */
async function open(video, microphone) {
  const giveWayBack = microphone ? makeWayForMicrophone() : null;
  try {
    const stream = await navigator.mediaDevices.getUserMedia(microphone ? { video, audio: RAW_SOUND } : { video });
    const close = () => {
      for (const track of stream.getTracks()) track.stop();
      giveWayBack?.();
    };
    return { stream, close };
  } catch (error) {
    giveWayBack?.();
    if (microphone) return open(video, false);
    throw error;
  }
}
