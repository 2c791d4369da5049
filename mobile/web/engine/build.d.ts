// mobile/web/site.py writes build.js.
export const FILES: Record<string, { size: number; hash: string }>;
export const DEMO: { start: number; duration: number };
