// Changes of route. The address decides which screen is shown, so reloading, going back and sharing a link all work.

import type { Join } from '../types/wire';

export interface RouteProps {
  query: URLSearchParams;
}

/** Which room to enter, and as what. With no `room` it is quick play. With `ready` the lobby is skipped. */
export type RoomRequest = Pick<Join, 'room' | 'mode' | 'spectate' | 'host_key' | 'token'> & {
  ready?: boolean;
};

/** Each is asked about the browser's Back, and returns true if it has dealt with that itself. */
export const backGuards = new Set<() => boolean>();

let route: (room?: RoomRequest) => void = () => {};
/** The entry before this one in the browser's history is known to be this page's. */
let cameFromHere = false;

/** Calls `show` on each change of route, with the room to enter if the address does not name it yet. */
export function startRouting(show: typeof route) {
  route = show;
  addEventListener('click', followLink);
  addEventListener('popstate', () => {
    cameFromHere = false;
    if (![...backGuards].some((guard) => guard())) route();
  });
  route();
}

/** The link that a click would follow within this page, if any. */
export function linkOf({ target, defaultPrevented, ctrlKey, metaKey, shiftKey }: MouseEvent) {
  const link = target instanceof Element && target.closest('a');
  return !(defaultPrevented || ctrlKey || metaKey || shiftKey) && link && !link.target && link;
}

function followLink(event: MouseEvent) {
  const link = linkOf(event);
  if (!link || link.download) return;
  event.preventDefault();
  if (link.href === location.href) route();
  else navigate(link.href);
}

/** Goes to another route, as a link would. */
export function navigate(url: string) {
  history.pushState(null, '', url);
  cameFromHere = true;
  route();
}

/** Goes to another route, and leaves the present one out of the browser's history. */
export function redirect(url: string) {
  history.replaceState(null, '', url);
  route();
}

/** Goes back to the screen that led here, or to `fallback` if the visit began here. */
export function goBack(fallback: string) {
  if (cameFromHere) history.back();
  else navigate(fallback);
}

/** The address changes once the server has let the player in. */
export const enterRoom = (request: RoomRequest) => route(request);
