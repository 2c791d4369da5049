// The browser's Back, and the screen's sleep.
/** @import { Front } from "./front.js" */

const GUARD = "inside";

/** @param {Front} front */
function isInUse(front) {
  const shown = front.window.value;
  return Boolean(shown && (shown.stays_awake || shown.is_camera) && !front.trouble.value?.isFinal);
}

/**
 * The page stands on a second entry of the browser's history. When Back steps off it, the view's back command is
 * sent and the page steps on again. Adding an entry each time would not do: Chromium skips those added with no tap.
 * @param {Front} front
 */
export function takeOverBack(front) {
  const frontView = () => (front.trouble.value?.isFinal ? null : (front.window.value?.sheet ?? front.window.value?.screen));
  const isNeeded = () => Boolean(frontView()?.back) || isInUse(front);
  const goBack = () => {
    const view = frontView();
    if (view?.back) front.send(view.key, view.back.command);
  };
  let isReturning = false;
  const guard = () => {
    const hasBeenTapped = navigator.userActivation?.hasBeenActive ?? true;
    if (isNeeded() && hasBeenTapped && !isReturning && history.state !== GUARD) history.pushState(GUARD, "");
  };
  front.window.watch(guard);
  addEventListener("click", guard);
  addEventListener("popstate", () => {
    isReturning = history.state !== GUARD && isNeeded();
    if (history.state === GUARD) return;
    if (!isReturning) return history.back();
    history.forward();
    goBack();
  });
  addEventListener("keydown", (event) => event.key === "Escape" && goBack());
}

/** What to do where the page cannot keep the screen on. On an iPhone's home screen, wake locks did nothing before iOS 18.4. */
export function sleepAdvice() {
  const why = "The screen may lock during a match, which stops the camera.";
  const [, major, minor] = /Version\/(\d+)\.(\d+)/.exec(navigator.userAgent) ?? / OS (\d+)_(\d+)/.exec(navigator.userAgent) ?? [];
  const isMended = Number(major) * 100 + Number(minor) >= 1804;
  if ("standalone" in navigator && navigator.standalone && !isMended) {
    return `${why} In Settings, under Display & Brightness, set Auto-Lock to Never. Or play in a tab of Safari.`;
  }
  return navigator.wakeLock ? null : `${why} Set it to stay on in the phone's settings.`;
}

/**
 * Safari grants its first wake lock only to a tap, so one is taken at the first tap even if it is not yet needed.
 * Every browser lets the lock go when the page is hidden.
 * @param {Front} front
 */
export function keepAwake(front) {
  /** @type {WakeLockSentinel | null | undefined} */
  let lock;
  let isAsking = false;
  /** @param {boolean} isTap */
  const settle = async (isTap) => {
    const isWanted = isInUse(front) || (isTap && !lock);
    if (isWanted && !isAsking && !document.hidden && lock?.released !== false) {
      isAsking = true;
      lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? lock;
      isAsking = false;
    }
    if (!isInUse(front) && lock?.released === false) await lock.release();
  };
  let wasInUse = false;
  const changed = () => {
    if (wasInUse !== isInUse(front)) settle(false);
    wasInUse = isInUse(front);
  };
  front.window.watch(changed);
  const stopAdvising = front.window.watch(() => {
    if (!isInUse(front)) return;
    stopAdvising();
    const advice = sleepAdvice();
    if (advice) front.complain(advice);
  });
  front.trouble.watch(changed);
  document.addEventListener("visibilitychange", () => settle(false));
  addEventListener("click", () => settle(true), true);
}
