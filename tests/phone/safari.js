// Speech and wake locks as WebKit on iOS has them (SpeechSynthesis.cpp, WakeLock.cpp), and a camera that can be locked.
window.seen = { spoken: [], locks: [], constraints: [] };
let isInTap = false;
for (const name of ["touchend", "click"]) {
  addEventListener(name, () => { isInTap = true; setTimeout(() => (isInTap = false)); }, true);
}

let maySpeak = false;
window.voices = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  speaking: false,
  getVoices: () => voices,
  cancel() {},
  speak(speech) {
    maySpeak ||= isInTap;
    if (!maySpeak) return;
    seen.spoken.push(speech.text);
    setTimeout(() => speech.onend?.());
  },
} });

let mayLock = false;
Object.defineProperty(navigator, "wakeLock", { value: {
  async request() {
    mayLock ||= isInTap; // the camera's permission dialog outlasts the tap
    if (!mayLock) throw new DOMException("Permission was denied", "NotAllowedError");
    seen.locks.push({ released: false });
    return seen.locks.at(-1);
  },
} });

const modes = ["continuous", "manual"];
MediaStreamTrack.prototype.getCapabilities = () => ({ exposureMode: modes, focusMode: modes });
MediaStreamTrack.prototype.applyConstraints = async (asked) => seen.constraints.push(asked);
