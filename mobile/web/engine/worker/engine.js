// Runs the networks on this thread, by making the calls that mobile/web/networks/program.py has planned.
import { compile, download } from "./download.js";

/**
 * @typedef {[string, ...number[]]} Call An operator, and what it is given.
 * @typedef {[number, number]} Place An address, and how many values lie there.
 * @typedef {{preparing: Call[], running: Call[], picture: Place, answer: Place, shape: number[]}} Plan
 * @typedef {{shape: readonly number[], values: Float32Array<ArrayBuffer>}} Answer
 */

export const NETWORK_FILES = ["operators.wasm.gz", "networks.gz"];
const PAGE = 65536;

export class Engine {
  #operators;
  #buffer;
  #plans;

  /**
   * @param {Record<string, (...given: number[]) => void>} operators
   * @param {ArrayBuffer} buffer Their memory.
   * @param {Record<string, Plan>} plans
   */
  constructor(operators, buffer, plans) {
    this.#operators = operators;
    this.#buffer = buffer;
    this.#plans = plans;
    for (const { preparing, running } of Object.values(plans)) {
      this.#make(preparing);
      this.#make(running); // so that the browser makes its quick code before a match needs it
    }
  }

  /** @param {(bytes: number) => void} count */
  static async start(count) {
    const [operators, networks] = NETWORK_FILES;
    const [module, contents] = await Promise.all([compile(operators, count), download(networks, count)]);
    const program = new Uint8Array(contents);
    const split = program.indexOf(0);
    const { start, end, networks: plans } = JSON.parse(new TextDecoder().decode(program.subarray(0, split)));
    const pages = Math.ceil(end / PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    new Uint8Array(memory.buffer).set(program.subarray(split + 1), start);
    const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
    return new Engine(/** @type {any} */ (exports), memory.buffer, plans);
  }

  /**
   * How many values it answers with.
   * @param {string} network
   */
  sizeOf(network) {
    return this.#plans[network].answer[1];
  }

  /**
   * The answer is good until that network is next run.
   * @param {string} network
   * @param {Uint8Array} pixels BGR.
   * @returns {Answer}
   */
  answer(network, pixels) {
    const { picture, answer, shape } = this.#plans[network];
    const room = new Uint8Array(this.#buffer, ...picture);
    if (pixels.length !== room.length) throw new RangeError(`The ${network} takes ${room.length} bytes, not ${pixels.length}`);
    room.set(pixels);
    this.run(network);
    return { shape, values: new Float32Array(this.#buffer, ...answer) };
  }

  /**
   * On its last picture. Any other would take as long.
   * @param {string} network
   */
  run(network) {
    this.#make(this.#plans[network].running);
  }

  /** @param {Call[]} calls */
  #make(calls) {
    for (const [operator, ...given] of calls) this.#operators[operator](...given);
  }
}
