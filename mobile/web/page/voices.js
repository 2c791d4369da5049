// Chooses the voice that speaks the calls.
import { IS_ANDROID } from "./browser.js";

// Apple's jokes and robots. Safari may translate their names, and other browsers give nothing else.
const ODD_ADDRESS = /^com\.apple\.(eloquence|speech\.synthesis\.voice\.(?!Alex))/;
const ODD_NAME =
  /^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\b/;

/**
 * As "en-GB", which Android may write as "en_gb" or "eng-GBR-f000". Null for another language.
 * @param {string} tag
 */
function english(tag) {
  const found = /^eng?(?:$|[-_]([a-z]{2})?)/i.exec(tag);
  return found && (found[1] ? `en-${found[1].toUpperCase()}` : "en");
}

/**
 * English with the player's own accent, if the device has it. Undefined if nothing may speak: some voices send their
 * text to a server, and the text holds the players' names.
 * @returns {{voice: SpeechSynthesisVoice | null, lang: string} | undefined}
 */
export function chooseVoice() {
  if (!window.speechSynthesis) return undefined;
  const voices = speechSynthesis.getVoices();
  const accents = navigator.languages.flatMap((tag) => english(tag) ?? []);
  // Edge on Android lists none, and speaks with the phone's own, as Chrome does there.
  if (!voices.length && IS_ANDROID) return { voice: null, lang: accents[0] ?? "en-US" };

  const own = voices.filter((one) => one.localService && !ODD_ADDRESS.test(one.voiceURI) && !ODD_NAME.test(one.name));
  const defaults = voices.filter((one) => one.default); // Safari says that they all are
  const usual = defaults.length === 1 ? english(defaults[0].lang) : null;
  const speaking = (/** @type {string | null} */ accent) => own.filter((one) => accent && english(one.lang) === accent);
  const ranked = [...[...accents, usual, "en-US", "en-GB"].map(speaking), own.filter((one) => english(one.lang)), own];
  const best = ranked.find((some) => some.length);
  const voice = best?.find((one) => one.default) ?? best?.[0];
  return voice && { voice, lang: english(voice.lang) ?? voice.lang };
}
