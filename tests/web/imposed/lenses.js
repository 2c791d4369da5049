// Several cameras, which have no names until one has been allowed. Asked for any rear one, it opens the first listed.
// The audio session and the permission are WebKit's, which sends no event when that changes.
window.cameras = ["camera2 1, facing front", "camera2 2, facing back", "camera2 3, facing back", "camera2 0, facing back"];
Object.assign(window, { broken: [], permission: "granted", tells: true, hasMicrophone: true, opened: [] });
navigator.audioSession = { type: "auto" };
navigator.permissions.query = async () => Object.assign(new EventTarget(), { state: tells ? permission : "prompt" });

const { mediaDevices } = navigator;
const open = mediaDevices.getUserMedia.bind(mediaDevices);
mediaDevices.enumerateDevices = async () =>
  cameras.map((label, n) => {
    const about = { deviceId: `id${n}`, label, getCapabilities: () => ({ facingMode: [n ? "environment" : "user"] }) };
    return { kind: "videoinput", ...(opened.length ? about : { deviceId: "", label: "" }) };
  });
mediaDevices.getUserMedia = async ({ video, audio }) => {
  const label = cameras[video.deviceId?.exact.slice(2) ?? Number(video.facingMode === "environment")];
  if (audio && navigator.audioSession.type === "playback") throw new DOMException("", "InvalidStateError");
  if (permission !== "granted" || (audio && !hasMicrophone)) throw new DOMException("", "NotAllowedError");
  if (broken.includes(label) || opened.some((track) => track.readyState === "live")) throw new DOMException("", "NotReadableError");
  const stream = await open({ video: { width: 320, height: 180, frameRate: 5 }, audio });
  opened.push(Object.defineProperty(stream.getVideoTracks()[0], "label", { value: label }));
  return stream;
};
