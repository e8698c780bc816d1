// The hooks that tie a component to what lies outside it: models, stores, the clock and the browser.

import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import { backGuards } from '../navigation.js';

function useRedraw(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}

/** Holds the value of the newest render, for a callback that outlives the render that made it. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/** Makes a model once, redraws whenever it calls `changed`, and closes it when the component goes. */
export function useModel<T extends object>(create: (changed: () => void) => T & { close?(): void }): T {
  const redraw = useRedraw();
  const [model] = useState(() => create(() => redraw()));
  useLayoutEffect(() => () => model.close?.(), [model]);
  return model;
}

/** Whether the component is still there, for an answer that may come after it has gone. */
export function useIsMounted(): { readonly current: boolean } {
  const isMounted = useRef(true);
  useLayoutEffect(() => () => void (isMounted.current = false), []);
  return isMounted;
}

/** A value that is set from outside the components that show it. */
export class Store<T> {
  readonly watchers = new Set<() => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    for (const watcher of this.watchers) watcher();
  }
}

export function useStore<T>(store: Store<T>): T {
  const [redraw, shown] = [useRedraw(), store.value];
  useMembership(store.watchers, () => redraw());
  // An effect that ran before this component's may have set it.
  useLayoutEffect(() => void (store.value === shown || redraw()));
  return shown;
}

/** Keeps the newest `run` in a set of callbacks for as long as the component is there. */
function useMembership<A extends unknown[], R>(set: Set<(...args: A) => R>, run: (...args: A) => R) {
  const latest = useLatest(run);
  useLayoutEffect(() => {
    const member = (...args: A) => latest.current(...args);
    set.add(member);
    return () => void set.delete(member);
  }, [set, latest]);
}

const painters = new Set<(now: number) => void>();
let isPainting = false;

function paint() {
  isPainting = painters.size > 0;
  if (isPainting) requestAnimationFrame(paint);
  const now = performance.now();
  for (const painter of painters) painter(now);
}

/** Calls `run` once for each display frame. A hidden tab has none. */
export function useFrame(run: (now: number) => void) {
  useMembership(painters, run);
  useLayoutEffect(() => {
    if (!isPainting) requestAnimationFrame(paint);
    isPainting = true;
  }, []);
}

/** A value that changes with time. The component is drawn again only when it has. */
export function useTicking<T>(read: (now: number) => T) {
  const [redraw, shown] = [useRedraw(), read(performance.now())];
  useFrame((now) => read(now) !== shown && redraw());
  return shown;
}

export function useInterval(run: () => void, ms: number | null) {
  const latest = useLatest(run);
  useLayoutEffect(() => {
    const timer = ms == null ? undefined : setInterval(() => latest.current(), ms);
    return () => clearInterval(timer);
  }, [ms, latest]);
}

type Events = WindowEventMap & DocumentEventMap;

export function useListener<Type extends keyof Events>(
  target: EventTarget,
  type: Type,
  run: (event: Events[Type]) => void,
) {
  const latest = useLatest(run);
  useLayoutEffect(() => {
    const listener = (event: Event) => latest.current(event as Events[Type]);
    target.addEventListener(type, listener);
    return () => target.removeEventListener(type, listener);
  }, [target, type, latest]);
}

/** `intercept` is called on the browser's Back. If it returns true, the route stays. */
export function useBack(intercept: () => boolean) {
  useMembership(backGuards, intercept);
}

/**
 * Keeps the screen on, where the browser allows that. Hiding the tab ends the lock, and Safari grants one only just
 * after a gesture, so it is asked for again at each of those.
 */
export function useWakeLock(wanted = true) {
  useLayoutEffect(() => {
    if (!wanted) return;
    const done = new AbortController();
    let held: WakeLockSentinel | undefined;
    const isHeld = () => held?.released === false;
    async function hold() {
      if (document.hidden || isHeld()) return;
      const lock = await navigator.wakeLock?.request('screen').catch(() => undefined);
      if (done.signal.aborted || isHeld()) lock?.release();
      else held = lock;
    }
    for (const type of ['visibilitychange', 'pointerup', 'click', 'keydown']) {
      document.addEventListener(type, hold, { signal: done.signal, capture: true });
    }
    hold();
    return () => {
      done.abort();
      held?.release();
    };
  }, [wanted]);
}
