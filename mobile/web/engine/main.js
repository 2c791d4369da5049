import { start } from "../page/start.js";
import { LocalLink } from "./link.js";

export const link = new LocalLink();
start(link);
