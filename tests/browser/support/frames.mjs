// A machine with no GPU paints every frame itself, and one page at 60 frames a second takes half a core.

/** The time between a page's frames. `display` leaves it to the browser. */
export const FRAME_MS = { display: null, play: Number(process.env.TEST_FRAME_MS ?? 50), still: 250 };

/** Runs in the page, before its own script. */
export function slowFrames(frameMs) {
  window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), frameMs);
  window.cancelAnimationFrame = (frame) => clearTimeout(frame);
}
