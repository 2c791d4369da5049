// What offline-worker.js tells offline.js.

/** Why a file was not kept. */
export type Hitch = "network" | "site" | "room" | "storage";

/** One build's files. It can referee if it `isWhole`, even while it `lacks` the demo or a licence. */
export interface Holding { isWhole: boolean; lacks: string[]; hitch: Hitch | null }
