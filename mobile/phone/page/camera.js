// The camera and the microphone, each stamped with its capture time on the page's clock.
import { PICTURE, SOUND } from "./link.js";

const OWN_SOUND = 1;
const MOST_ENCODING = 2; // one in the encoder and one ready: any more would only grow old
const RAW_SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };

// A VideoFrame is handed on as it is, where a bitmap is first converted on the page's own thread.
async function grab(video) {
  const frame = window.VideoFrame && new VideoFrame(video);
  if (frame && frame.displayWidth === video.videoWidth) return frame;
  frame?.close(); // it lies as the sensor does, and might be drawn squashed
  return createImageBitmap(video);
}

export class Camera {
  #video;
  #link;
  #speaker;
  #stream = null;
  #listener = null;
  #encoder = window.OffscreenCanvas ? new Worker("encoder.js") : null;
  #canvas = document.createElement("canvas");
  #encoding = 0;
  #inOrder = Promise.resolve();
  #latest = 0;

  constructor(video, link, speaker) {
    [this.#video, this.#link, this.#speaker] = [video, link, speaker];
    if (this.#encoder) this.#encoder.onmessage = ({ data }) => this.#encoded(data.ms, data.jpeg);
  }

  async start(facing) {
    this.stop();
    const video = { facingMode: facing, width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 60, max: 60 } };
    const devices = navigator.mediaDevices;
    const stream = await devices.getUserMedia({ video, audio: RAW_SOUND }).catch(() => devices.getUserMedia({ video }));
    this.#video.srcObject = this.#stream = stream;
    this.#video.hidden = false;
    stream.getVideoTracks()[0].onended = () => this.#stream === stream && this.#restart(facing);
    this.#listen(stream).catch(() => {}); // it works without sound
    this.#video.play().catch(() => {});
    this.#watch(stream);
  }

  stop() {
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#listener?.disconnect();
    this.#stream = this.#listener = null;
  }

  #restart(facing) {
    this.start(facing).catch(() => setTimeout(() => sessionStorage.role && this.#restart(facing), 1000));
  }

  #watch(stream) {
    const video = this.#video;
    const next = (now, frame) => {
      if (this.#stream !== stream) return;
      if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(next);
      else requestAnimationFrame(next);
      const ms = frame?.captureTime ?? now;
      if (ms > this.#latest && video.videoWidth && this.#encoding < Math.min(this.#link.room, MOST_ENCODING)) {
        this.#latest = ms;
        this.#encode(ms);
      }
    };
    next(0);
  }

  #encode(ms) {
    const video = this.#video;
    const [longest, quality] = this.#link.grade;
    const scale = Math.min(longest / Math.max(video.videoWidth, video.videoHeight), 1);
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
    this.#encoding += 1;
    if (this.#encoder) {
      const taken = grab(video).catch(() => createImageBitmap(video)).catch(() => null);
      this.#inOrder = this.#inOrder.then(async () => {
        const picture = await taken;
        if (picture) this.#encoder.postMessage({ ms, picture, width, height, quality }, [picture]);
        else this.#encoded(ms, null);
      });
      return;
    }
    Object.assign(this.#canvas, { width, height }).getContext("2d").drawImage(video, 0, 0, width, height);
    const made = new Promise((done) => this.#canvas.toBlob(done, "image/jpeg", quality));
    this.#inOrder = this.#inOrder.then(async () => this.#encoded(ms, await (await made)?.arrayBuffer()));
  }

  #encoded(ms, jpeg) {
    this.#encoding -= 1;
    if (jpeg) this.#link.add(PICTURE, 0, ms, jpeg);
  }

  async #listen(stream) {
    if (!stream.getAudioTracks().length) return;
    const audio = this.#speaker.audio;
    await audio.audioWorklet.addModule("ear.js");
    if (this.#stream !== stream) return;
    const ear = new AudioWorkletNode(audio, "ear", { numberOfOutputs: 0 });
    let offset = Infinity; // from the sound's clock to the page's
    let latest = 0;
    ear.port.onmessage = ({ data }) => {
      // The quickest message is the truest. Small changes are ignored, since they would shift one knock against another.
      const arrived = performance.now() - data.endedMs;
      if (arrived < offset - 15 || arrived > offset + 400) offset = arrived;
      const ms = data.beganMs + offset;
      if (ms > latest) this.#link.add(SOUND, this.#speaker.isSounding ? OWN_SOUND : 0, (latest = ms), data.samples);
    };
    this.#listener = audio.createMediaStreamSource(stream);
    this.#listener.connect(ear);
  }
}
