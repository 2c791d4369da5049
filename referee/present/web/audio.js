// The one audio context, which the loudspeaker, the microphone and the replays share.

// Left alone, an iPhone takes the page's sound for ambient, which its silent switch mutes.
const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
let listeners = 0;

function setSession() {
  if (audioSession) audioSession.type = listeners ? "play-and-record" : "playback";
}

setSession();
export const audio = new AudioContext();

/**
 * Call it before asking for the microphone, which Safari refuses to a page that only plays.
 * @returns {() => void} Call it once, when the microphone has been closed or refused.
 */
export function makeWayForMicrophone() {
  listeners += 1;
  setSession();
  return () => {
    listeners -= 1;
    setSession();
  };
}

/** @param {AudioBuffer} buffer */
export function playSound(buffer, from = 0, playbackRate = 1) {
  const source = new AudioBufferSourceNode(audio, { buffer, playbackRate });
  source.connect(audio.destination);
  source.start(0, from);
  return source;
}
