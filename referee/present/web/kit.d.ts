// files.py writes kit.js, from the Python that the Kivy app uses too. mobile/web/page_files.py adds the sounds.
export const ICONS: Record<string, string>;
export const CHIMES: string[];
export const BEAT_S: number;
export const PALETTE: Record<"NIGHT" | "RAISED" | "PAPER" | "DARK_INK" | "RED" | "BLUE", string>;
