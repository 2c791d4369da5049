/**
 * A phone would draw the suits as emoji, in colours of its own.
 * @param {string} text
 */
export const written = (text) => text.replace(/([♠♣♥♦])\uFE0E?/g, "$1\uFE0E");
