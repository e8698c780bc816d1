import type { ComponentProps } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useLatest } from './hooks.js';

export type CanvasProps = Pick<
  ComponentProps<'canvas'>,
  'id' | 'role' | 'aria-label' | 'aria-hidden' | 'title'
>;

/** It is drawn again when `look`, which is all that it shows, has other JSON. */
export function Canvas({
  pixels,
  look,
  draw,
  ...props
}: CanvasProps & { pixels: number; look: unknown; draw: (canvas: HTMLCanvasElement) => void }) {
  const [ref, latest, shown] = [useRef<HTMLCanvasElement>(null), useLatest(draw), JSON.stringify(look)];
  useLayoutEffect(() => {
    const canvas = ref.current!;
    canvas.width = canvas.height = pixels;
    if (pixels) latest.current(canvas);
  }, [pixels, shown, latest, ref]);
  return <canvas {...props} ref={ref} />;
}
