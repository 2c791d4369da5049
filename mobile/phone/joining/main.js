// The front end, on a phone that has joined a computer.
import { start } from "../../web/page/start.js";
import { ComputerLink } from "./computer.js";

start(new ComputerLink());
