// The one audio context, which the loudspeaker, the microphone and the replays share.
export const audio = new AudioContext();
