// The chimes and the voice, in order, as on the tablet.
import { pause } from "./link.js";

const ECHO_MS = 250;
const LONGEST_MS = 12000;

export class Speaker {
  audio = new AudioContext();
  isMuted = false;
  #chimes = {};
  #beatMs = 650;
  #cues = [];
  #turn = 0; // rises when a call cuts in
  #isPlaying = false;
  #soundsUntil = 0;
  #beat;

  constructor(beat) {
    this.#beat = beat;
    this.#load().catch(() => {});
    window.speechSynthesis?.getVoices(); // the first answer may be empty, and asking starts the search
  }

  get isSounding() {
    if (window.speechSynthesis?.speaking) this.#sounds(0);
    return performance.now() < this.#soundsUntil;
  }

  // Browsers allow sound only after a tap. Safari drops all speech until some is asked for within one, and does not
  // say when it has. So each tap asks for no words, which needs no voice and gives nothing away.
  wake() {
    this.audio.resume();
    if (window.speechSynthesis && !speechSynthesis.speaking) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  }

  mute(muted) {
    this.isMuted = muted;
    window.speechSynthesis?.cancel();
  }

  announce(said) {
    if (!said.waits) {
      this.#cues = [];
      this.#turn += 1;
      this.#isPlaying = false;
      window.speechSynthesis?.cancel();
    }
    const beats = said.countdown.map((words, n, all) => ({ chime: n + 1 < all.length ? "pip" : "go", words, isBeat: true }));
    this.#cues.push({ chime: said.kind }, { words: said.speech }, ...beats);
    if (!this.#isPlaying) this.#play(this.#turn);
  }

  stopCounting() {
    this.#cues = this.#cues.filter((cue) => !cue.isBeat);
  }

  async #load() {
    const { names, beat } = await (await fetch("chimes")).json();
    this.#beatMs = beat * 1000;
    for (const name of names) {
      this.#chimes[name] = await this.audio.decodeAudioData(await (await fetch(`chimes/${name}`)).arrayBuffer());
    }
  }

  async #play(turn) {
    this.#isPlaying = true;
    while (turn === this.#turn && this.#cues.length) {
      const cue = this.#cues.shift();
      if (cue.isBeat) this.#beat(cue.words);
      const sounded = this.isMuted ? [] : [this.#chime(cue.chime), this.#say(cue.words)];
      await (cue.isBeat ? pause(this.#beatMs) : Promise.race([Promise.all(sounded), pause(LONGEST_MS)]));
    }
    if (turn === this.#turn) this.#isPlaying = false;
  }

  #sounds(ms) {
    this.#soundsUntil = Math.max(this.#soundsUntil, performance.now() + ms + ECHO_MS);
  }

  #chime(name) {
    const buffer = this.#chimes[name];
    if (!buffer || this.audio.state !== "running") return null;
    const source = new AudioBufferSourceNode(this.audio, { buffer });
    source.connect(this.audio.destination);
    source.start();
    this.#sounds(buffer.duration * 1000);
    return pause(buffer.duration * 1000);
  }

  #say(words) {
    if (!words || !window.speechSynthesis) return null;
    // Some voices send their text to a server, and the text holds the players' names.
    const own = speechSynthesis.getVoices().filter((one) => one.localService);
    const voice = own.find((one) => one.lang.startsWith("en") && one.default) ?? own.find((one) => one.lang.startsWith("en")) ?? own[0];
    if (!voice) return null;
    return new Promise((done) => {
      const speech = Object.assign(new SpeechSynthesisUtterance(words), { lang: voice.lang, rate: 1.1, onend: done, onerror: done });
      speech.voice = voice;
      this.#sounds(0);
      speechSynthesis.speak(speech);
    });
  }
}
