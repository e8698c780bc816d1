// Changes of route that no link makes.

/**
 * Goes to another route, as a link would.
 * @param {string} url
 */
export function navigate(url) {
  history.pushState(null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}

/**
 * Goes to another route, and leaves the present one out of the browser's history.
 * @param {string} url
 */
export function redirect(url) {
  history.replaceState(null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}
