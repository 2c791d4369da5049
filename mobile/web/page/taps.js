// Keeps the second tap of a double tap from whatever has taken the first one's place.

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 72;

export function guardTaps() {
  addEventListener(
    "click",
    ({ target, clientX: x, clientY: y, detail }) => {
      const tapped = target instanceof Element && detail > 0 && target.closest("button"); // a key has no place
      if (!tapped) return;
      const was = nameOf(tapped);
      const shield = shieldAt(x, y);
      const watcher = new MutationObserver(() => {
        if (shield.isConnected) return;
        const isThere = tapped.isConnected && nameOf(tapped) === was && covers(tapped, x, y);
        if (!isThere) document.body.append(shield);
      });
      watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
      setTimeout(() => {
        watcher.disconnect();
        shield.remove();
      }, DOUBLE_TAP_MS);
    },
    true,
  );
}

/** @param {Element} button */
function nameOf(button) {
  return button.getAttribute("aria-label") ?? button.textContent;
}

/** @type {(button: Element, x: number, y: number) => boolean} */
function covers(button, x, y) {
  return button.contains(document.elementFromPoint(x, y));
}

/** @type {(x: number, y: number) => HTMLElement} */
function shieldAt(x, y) {
  const shield = document.createElement("div");
  const [left, top, size] = [x - FINGER_PX / 2, y - FINGER_PX / 2, FINGER_PX].map((px) => `${px}px`);
  Object.assign(shield.style, { position: "fixed", left, top, width: size, height: size, zIndex: 1000, touchAction: "manipulation" });
  shield.onclick = () => {}; // or a phone would hand the tap to the nearest button
  return shield;
}
