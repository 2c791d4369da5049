import { h } from "../page/preact.js";
import { start } from "../page/start.js";
import { OFFLINE, STORAGE } from "./check/keeping.js";
import { SPEED } from "./check/speed.js";
import { LocalLink } from "./link.js";
import { OfflineNote } from "./offline-note.js";

export const link = new LocalLink();
// The speed comes last, or a copy that is still being saved would slow it.
start(link, { trials: [STORAGE, OFFLINE, SPEED], homeNote: h(OfflineNote, null) });
