import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Activity } from '../../types/client';
import { useBack, useFrame } from './hooks.js';

/** Runs a screen that is not a component. */
export function Legacy({ open }: { open: () => Activity }) {
  const activity = useRef<Activity>({});
  useLayoutEffect(() => {
    document.title = 'brickpong';
    activity.current = open();
    return () => activity.current.close?.();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- It opens once.
  }, []);
  useFrame((now) => activity.current.frame?.(now));
  useBack(() => activity.current.interceptBack?.() ?? false);
  return null;
}
