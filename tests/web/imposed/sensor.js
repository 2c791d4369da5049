// Safari's camera. A video shows it upright, but its frames lie as the sensor does, and have no `rotation`.
// `lie` gives the frames: {url, format, codedWidth, codedHeight}. The page paints only one in four.
const Frame = VideoFrame;
let [sensor, number, feed] = [null, 0, null];
const frame = () => new Frame(sensor.bytes, { ...sensor, timestamp: number * 40_000 });
window.lie = async (how) => {
  sensor = { ...how, bytes: await (await fetch(how.url)).arrayBuffer() };
  window.lainSince = number;
};

delete window.MediaStreamTrackProcessor;
delete Frame.prototype.rotation;
window.VideoFrame = new Proxy(Frame, { construct: (_, given) => (given[0] instanceof HTMLVideoElement ? frame() : new Frame(...given)) });

navigator.mediaDevices.getUserMedia = async () => {
  const table = await createImageBitmap(await (await fetch("table.png")).blob());
  const canvas = Object.assign(document.createElement("canvas"), { width: table.width, height: table.height });
  setInterval(() => {
    if ((number += 1) % 4 === 0) canvas.getContext("2d").drawImage(table, 0, 0);
    feed?.enqueue(frame());
  }, 40);
  return canvas.captureStream();
};

// From Safari 18 on, a worker can be given a track. Chromium can give it a stream in its place.
window.letWorkersRead = () => {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, transfer) {
    if (!message.track) return postMessage.call(this, message, transfer);
    const track = new ReadableStream({ start: (controller) => (feed = controller) });
    postMessage.call(this, { ...message, track }, [track]);
  };
};
