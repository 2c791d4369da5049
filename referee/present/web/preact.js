// The parts of Preact that the front end uses. vendor/README.txt says why it is kept here.
export { Fragment, createContext, h, render } from "./vendor/preact.js";
export { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "./vendor/hooks.js";
