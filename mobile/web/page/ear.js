// An audio worklet. It averages the microphone down to 16 kHz, and posts it in pieces of 20 ms.
const RATE = 16000;
const PIECE = 320;

registerProcessor(
  "ear",
  class extends AudioWorkletProcessor {
    samples = new Int16Array(PIECE);
    filled = 0;
    sum = 0;
    count = 0;
    phase = 0;
    isWanted = true;

    constructor() {
      super();
      this.port.onmessage = () => (this.isWanted = false);
    }

    /** @param {Float32Array[][]} inputs */
    process(inputs) {
      inputs[0]?.[0]?.forEach((sample, n) => {
        this.sum += sample;
        this.count += 1;
        for (this.phase += RATE; this.phase >= sampleRate; this.phase -= sampleRate) {
          this.keep(this.count ? this.sum / this.count : sample, currentFrame + n);
          this.sum = this.count = 0;
        }
      });
      return this.isWanted;
    }

    /**
     * @param {number} sample
     * @param {number} frame
     */
    keep(sample, frame) {
      this.samples[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled < PIECE) return;
      const endedMs = (frame / sampleRate) * 1000;
      this.port.postMessage({ beganMs: endedMs - (PIECE / RATE) * 1000, endedMs, samples: this.samples.slice() });
      this.filled = 0;
    }
  },
);
