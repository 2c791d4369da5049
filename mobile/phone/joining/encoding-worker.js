// Makes JPEGs off the page's thread, in the order they were asked for.
const canvas = new OffscreenCanvas(1, 1);
const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let inOrder = Promise.resolve();

/** @param {{ms: number, picture: VideoFrame | ImageBitmap, width: number, height: number, quality: number}} asked */
async function encode({ ms, picture, width, height, quality }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen?.drawImage(picture, 0, 0, width, height);
  picture.close();
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg", quality })).arrayBuffer();
  postMessage({ ms, jpeg }, { transfer: [jpeg] });
}

onmessage = ({ data }) => {
  inOrder = inOrder.then(() => encode(data)).catch(() => postMessage({ ms: data.ms, jpeg: null }));
};
