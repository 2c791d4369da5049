// Decodes sound for the pictures worker where the browser has no AudioDecoder. Only a page can do it this way.

/**
 * @param {ArrayBuffer} file
 * @param {number} rate Its own, so that it is not resampled.
 * @returns {Promise<Float32Array<ArrayBuffer>>} Its channels, mixed.
 */
export async function decodeSound(file, rate) {
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(file);
  const mono = new Float32Array(sound.length);
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    const samples = sound.getChannelData(channel);
    for (let n = 0; n < mono.length; n++) mono[n] += samples[n] / sound.numberOfChannels;
  }
  return mono;
}
