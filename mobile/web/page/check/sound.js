// The trials of the microphone and the voice.
/** @import { Trial } from "./check.js" */
import { BEAT_S } from "../kit.js";
import { median, within } from "../timing.js";
import { chooseVoice } from "../voices.js";

const LOUD = 0.1; // of full scale, for half of the time
const SPEAKS_MS = 8000;
const WORDS = "This is how I sound.";
const BY_SIGHT = "Close slaps will be judged by sight alone.";
const UNSPOKEN = "Calls will be shown and chimed, but not spoken. Install an English voice in the phone's settings for speech.";

/** @type {Trial} */
export const MICROPHONE = {
  name: "Microphone",
  async run({ sample }) {
    const seen = await sample();
    if ("error" in seen) return { found: "Not tried, since it opens with the camera.", state: "untried" };
    if (!seen.sound) {
      const advice = `Allow the microphone in the browser's settings for this site${seen.isShared ? ", and see that Listen for the slap is on" : ""}.`;
      return { found: "It is not open.", limits: [`${BY_SIGHT} ${advice}`] };
    }
    const { settings, levels } = seen.sound;
    if (!levels.some(Boolean)) {
      return { found: "It gives only silence.", limits: [`${BY_SIGHT} End any call, and see that the microphone is not switched off.`], facts: `${levels.length} pieces` };
    }
    const usual = median(levels);
    const isFiltered = settings.noiseSuppression || settings.echoCancellation || settings.autoGainControl;
    const limits = [
      usual > LOUD && "The room is loud, so a slap may not be heard. Turn down any music.",
      isFiltered && "The browser filters the sound, which can hide a slap. Disconnect any headset.",
    ];
    const decibels = (/** @type {number} */ level) => `${Math.round(20 * Math.log10(Math.max(level, 1e-5)))} dB`;
    return { found: "It hears the room.", limits, facts: `usually ${decibels(usual)}, at most ${decibels(Math.max(...levels))}` };
  },
};

/** @type {Trial} */
export const VOICE = {
  name: "Voice",
  async run({ front: { speaker } }) {
    const chosen = chooseVoice();
    if (!chosen) return { found: "There is none that works without sending the words away.", limits: [UNSPOKEN] };
    const [speech, asked] = [Object.assign(new SpeechSynthesisUtterance(WORDS), chosen), performance.now()];
    let delayMs = 0;
    speech.onstart = () => (delayMs = performance.now() - asked);
    /** @type {Promise<string | null>} */
    const ending = new Promise((resolve) => Object.assign(speech, { onend: () => resolve(null), onerror: (/** @type {SpeechSynthesisErrorEvent} */ { error }) => resolve(error) }));
    const isBehindACall = speechSynthesis.speaking;
    const ended = speaker.sounding(); // or a match would take it for a slap
    speechSynthesis.speak(speech);
    const error = await within(SPEAKS_MS, ending).catch(() => "no end");
    ended();
    if (error === "interrupted" || error === "canceled") return { found: "Not tried, because a call cut in.", state: "untried" };
    if (error === "no end") speechSynthesis.cancel();
    if (error) return { found: "It would not speak.", limits: [UNSPOKEN], facts: `${chosen.lang}, ${error}` };
    const limits = [
      speaker.isMuted && "The app's sound is off, so calls will only be shown. Tap the loudspeaker during a match.",
      !/^en/i.test(chosen.lang) && "The voice is not an English one, so calls may be hard to follow. Install one in the phone's settings for speech.",
      !isBehindACall && delayMs > BEAT_S * 1000 && "The voice is slow to start, so it may lag behind the countdown. Go by the pips.",
    ];
    return { found: `I said “${WORDS}” If you did not hear it, turn up the volume.`, limits, facts: `${chosen.lang}, began after ${Math.round(delayMs)} ms` };
  },
};
