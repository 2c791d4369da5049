const find = (selector) => document.querySelector(selector);
const isOn = (selector) => find(selector).ariaPressed === "true";
const clip = JSON.parse(find("#clip").textContent);
const { frames } = clip;
const video = find("video");
const picture = video ?? find("#stage img");
const marks = find("#stage svg");
const sound = find("audio");
let shown = clip.key;
let playing = null;

if (video) {
  video.onerror = () => (find("#trouble").hidden = false);
  video.onloadedmetadata = () => show(shown);
  const bytes = Uint8Array.from(atob(clip.video), (letter) => letter.charCodeAt(0));
  video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

function show(number) {
  shown = Math.max(0, Math.min(number, frames.length - 1));
  const frame = frames[shown];
  if (!video) picture.src = frame.picture;
  else if (!playing) video.currentTime = frame.seek;
  const [width, height] = clip.size;
  const crop = isOn("#zoom") ? clip.zoom : [0, 0, width, height];
  const [left, top] = [(crop[0] / width) * 100, (crop[1] / height) * 100];
  picture.style.transform = `scale(${width / crop[2]}, ${height / crop[3]}) translate(${-left}%, ${-top}%)`;
  marks.setAttribute("viewBox", crop.join(" "));
  marks.innerHTML = frame.marks[2 * isOn("#marks") + isOn("#zoom")].map((shape) => clip.shapes[shape]).join("");
  const ms = Math.round((frame.t - clip.t) * 1000);
  find("#evidence").hidden = !isOn("#marks");
  find("#seek").value = shown;
  find("output").value = `Frame ${shown + 1} of ${frames.length}, ${Math.abs(ms)} ms ${ms < 0 ? "before" : "after"} the call`;
}

function pause() {
  playing = null;
  video?.pause();
  sound?.pause();
  find("#play").ariaPressed = "false";
  show(shown);
}

function play() {
  stopAt(shown < frames.length - 1 ? shown : 0);
  const from = frames[shown];
  const speed = Number(find("#speed").value);
  const began = (playing = performance.now());
  find("#play").ariaPressed = "true";
  if (video) {
    video.playbackRate = speed;
    video.play().catch(() => {});
  }
  if (sound && speed === 1) {
    sound.currentTime = from.t - frames[0].t;
    sound.play().catch(() => {});
  }
  (function tick() {
    if (playing !== began) return;
    const gone = video ? video.currentTime - from.seek : ((performance.now() - began) / 1000) * speed;
    const due = video?.ended ? frames.length - 1 : frames.findLastIndex((frame) => frame.t <= from.t + Math.max(gone, 0));
    if (due === frames.length - 1) return stopAt(due);
    if (due !== shown) show(due);
    requestAnimationFrame(tick);
  })();
}

function stopAt(number) {
  shown = number;
  pause();
}

find("#back").onclick = () => stopAt(shown - 1);
find("#on").onclick = () => stopAt(shown + 1);
find("#call").onclick = () => stopAt(clip.key);
find("#seek").oninput = (event) => stopAt(Number(event.target.value));
find("#play").onclick = () => (playing ? pause() : play());
find("#speed").onchange = () => playing && play();
for (const selector of ["#zoom", "#marks"]) {
  find(selector).onclick = () => {
    find(selector).ariaPressed = String(!isOn(selector));
    show(shown);
  };
}
document.onkeydown = (event) => {
  const button = { ArrowLeft: "#back", ArrowRight: "#on", " ": "#play" }[event.key];
  if (!button || event.target.matches(event.key === " " ? "button, select" : "select")) return;
  event.preventDefault();
  find(button).click();
};
show(shown);
