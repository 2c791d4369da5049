const find = (selector) => document.querySelector(selector);
const isOn = (selector) => find(selector).ariaPressed === "true";
const clip = JSON.parse(find("#clip").textContent);
const { frames } = clip;
const canvas = find("canvas");
const pen = canvas.getContext("2d");
const sound = find("audio");
[canvas.width, canvas.height] = clip.size;
let shown = clip.key;
let playing = null;

async function show(number) {
  const wanted = (shown = Math.max(0, Math.min(number, frames.length - 1)));
  const frame = frames[wanted];
  const picture = new Image();
  picture.src = frame.picture;
  await picture.decode();
  if (wanted !== shown && !playing) return;
  const [left, top, scale] = isOn("#zoom") ? clip.zoom : [0, 0, 1];
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.drawImage(picture, 0, 0);
  if (isOn("#marks")) frame.marks.forEach((mark) => draw(mark, Math.max(...clip.size) / 64 / Math.sqrt(scale)));
  const ms = Math.round((frame.t - clip.t) * 1000);
  find("#seek").value = wanted;
  find("output").value = `Frame ${wanted + 1} of ${frames.length}, ${Math.abs(ms)} ms ${ms < 0 ? "before" : "after"} the call`;
}

function draw({ outline, text, at: [x, y], colour: [blue, green, red] }, size) {
  pen.strokeStyle = pen.fillStyle = `rgb(${red} ${green} ${blue})`;
  pen.lineWidth = size / 8;
  pen.beginPath();
  outline.forEach((corner) => pen.lineTo(...corner));
  pen.closePath();
  pen.stroke();
  if (!text) return;
  pen.font = `${size}px system-ui, sans-serif`;
  const width = pen.measureText(text).width + size / 2;
  pen.fillRect(x - width / 2, y - size * 0.3, width, size * 1.3);
  Object.assign(pen, { fillStyle: "white", textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y + size * 0.4);
}

function pause() {
  playing = null;
  sound?.pause();
  find("#play").ariaPressed = "false";
}

function play() {
  const from = frames[shown < frames.length - 1 ? shown : 0].t;
  const speed = Number(find("#speed").value);
  const began = (playing = performance.now());
  find("#play").ariaPressed = "true";
  sound?.pause();
  if (sound && speed === 1) {
    sound.currentTime = from - frames[0].t;
    sound.play().catch(() => {});
  }
  (function tick() {
    if (playing !== began) return;
    const t = from + ((performance.now() - began) / 1000) * speed;
    const due = frames.findLastIndex((frame) => frame.t <= t);
    if (due === frames.length - 1) pause();
    if (due !== shown) show(due);
    requestAnimationFrame(tick);
  })();
}

function stopAt(number) {
  pause();
  show(number);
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
