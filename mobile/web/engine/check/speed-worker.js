// Times the networks for "Check this phone".
import { timed } from "../../page/timing.js";
import { expose } from "../../vendor/comlink.js";
import { Engine } from "../worker/engine.js";

const BUSY_LOOK = ["finder", "reader", "reader", "reader", "reader"];
const WARMS_MS = 1000; // the browser compiles the code a second time once it is hot
const LASTS_MS = 2500;
const FEWEST_TURNS = 3;

/** The median, in milliseconds. */
export async function timeALook() {
  const engine = await Engine.start(() => {});
  const look = async () => BUSY_LOOK.forEach((network) => engine.run(network));
  await timed(look, FEWEST_TURNS, WARMS_MS);
  return timed(look, FEWEST_TURNS, LASTS_MS);
}

expose(timeALook);
