// Joins the parts: the two roles, the buttons and the news.
import * as board from "./board.js";
import { Camera } from "./camera.js";
import { Link, pause } from "./link.js";
import { Speaker } from "./speaker.js";

const $ = (selector) => document.querySelector(selector);
const speaker = new Speaker((word) => board.showBanner({ kind: "ready", headline: word, detail: "" }));
const link = new Link(leave);
const camera = new Camera($("video"), link, speaker);
const CAMERA_ERRORS = {
  NotAllowedError: "This page may not use the camera. Allow it in the browser's settings for this site.",
  NotFoundError: "This device has no camera. It can still be a scoreboard.",
  NotReadableError: "Another app is using the camera. Close it, and try again.",
};
let wakeLock = null;
let heard = null; // the match, and the number of its last call that was announced

async function join(role) {
  wake(); // before anything is awaited, while the tap still counts
  try {
    if (role === "camera") {
      await link.claim();
      await camera.start(sessionStorage.facing ?? "environment");
      link.keepOpen();
    }
  } catch (error) {
    return leave(CAMERA_ERRORS[error.name] ?? error.message);
  }
  sessionStorage.role = role;
  $("#welcome").hidden = true;
  $("main").hidden = false;
  $("video").hidden = $("#flip").hidden = role !== "camera";
  $("#flip").textContent = sessionStorage.facing === "user" ? "Rear camera" : "Front camera";
}

function leave(reason) {
  camera.stop();
  link.close();
  delete sessionStorage.role;
  $("#welcome").hidden = false;
  $("main").hidden = true;
  $("#refusal").textContent = reason;
}

// Safari grants sound, speech and its first wake lock only to a tap. After a reload, any tap will do.
function wake() {
  speaker.wake();
  stayAwake();
}

async function stayAwake() {
  // The lock is let go whenever the page is hidden.
  if (document.hidden || wakeLock?.released === false) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

async function followNews() {
  let version = "none";
  for (;;) {
    try {
      const answer = await fetch(`news?after=${version}`, { signal: AbortSignal.timeout?.(20000) });
      if (answer.status === 403) return leave(await answer.text());
      const latest = await answer.json();
      version = latest.version;
      hear(latest.news);
    } catch {
      version = "none";
      board.showStatus({ tone: "bad", headline: "No connection", detail: "Check the Wi-Fi. I will keep trying." });
      await pause(700);
    }
  }
}

function hear(news) {
  board.show(news);
  const last = Math.max(0, ...news.calls.map((call) => call.number ?? 0));
  // What was called before this page opened is not announced again.
  const since = heard === null ? last : heard.match === news.match ? heard.number : 0;
  heard = { match: news.match, number: last };
  for (const call of sessionStorage.role ? news.calls.filter((one) => one.number > since) : []) {
    if (call.ends_countdown) speaker.stopCounting();
    if (call.said) speaker.announce(call.said);
    if (call.said && call.said.kind !== "count") board.showBanner(call.said);
  }
}

$("#be-camera").onclick = () => join("camera");
$("#be-scoreboard").onclick = () => join("scoreboard");
$("#flip").onclick = () => {
  sessionStorage.facing = sessionStorage.facing === "user" ? "environment" : "user";
  join("camera");
};
$("#mute").onclick = () => {
  speaker.mute(!speaker.isMuted);
  $("#mute").textContent = speaker.isMuted ? "Unmute" : "Mute";
};
$("#challenge").onclick = async () => {
  const answer = await fetch("challenge", { method: "POST" }).catch(() => null);
  // The camera's own page stays as it is, since fetching 30 s of video would choke its pictures.
  if (answer?.ok && sessionStorage.role !== "camera") board.openReplay((await answer.json()).call);
};
for (const tap of ["touchend", "click"]) document.addEventListener(tap, () => sessionStorage.role && wake());
document.addEventListener("visibilitychange", () => sessionStorage.role && stayAwake());
followNews();
if (sessionStorage.role) join(sessionStorage.role);
