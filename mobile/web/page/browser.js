// Which browser this is, for the few differences that no feature shows. Workers may ask too.

/** Safari, and every other browser on an iPhone or iPad. An iPad says that it is a Mac, so the device's name is no guide. */
export const IS_WEBKIT = /AppleWebKit\/6/.test(navigator.userAgent);
export const IS_CHROMIUM = /Chrome\//.test(navigator.userAgent);
export const IS_ANDROID = /Android/.test(navigator.userAgent);
