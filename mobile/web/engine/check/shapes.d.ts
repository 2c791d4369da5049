// mobile/web/site.py writes shapes.js: the channels, height and width of the picture that each network takes.
export const SHAPES: Record<string, number[]>;
