// The browsers that the tests drive. None can look up a name but LAN_HOST, so none reaches another machine.

import { chromium, firefox } from 'playwright-core';
import { launchWebKit } from './webkit/browser.mjs';

/** The browser takes this for loopback, but a page from it is not a secure context, as on a home network. */
export const LAN_HOST = 'brickpong.test';

const DISABLED_FEATURES = [
  // Each profile's window would load two hidden pages for its address bar, which cost more than ours.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  // Only the last such flag counts, so these repeat Playwright's own.
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades',
  'ThirdPartyStoragePartitioning,BlockOriginHeaderModificationOnRedirect,AvoidCorsURLLoaderRestartOnRedirect',
  'DialMediaRouteProvider,GlobalMediaControls,MediaRouter,LensOverlay,Translate,OptimizationHints',
];

export function launchChromium(args = []) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: [
      '--no-proxy-server',
      '--disable-background-networking',
      `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      `--disable-features=${DISABLED_FEATURES}`,
      ...args,
    ],
  });
}

/** A stock Firefox, driven over WebDriver BiDi. */
export function launchFirefox() {
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr',
    firefoxUserPrefs: {
      'network.proxy.type': 0,
      'network.dns.disabled': true,
      'network.dns.localDomains': LAN_HOST,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'dom.push.connection.enabled': false,
    },
  });
}

const LAUNCHERS = {
  chromium: launchChromium,
  firefox: launchFirefox,
  webkit: () => launchWebKit(['127.0.0.1', LAN_HOST]),
};

/** The one that this run tests. */
export const BROWSER = process.env.TEST_BROWSER ?? 'chromium';
if (!Object.hasOwn(LAUNCHERS, BROWSER))
  throw new Error(`TEST_BROWSER is ${BROWSER}, not chromium, firefox or webkit`);

export const launchBrowser = LAUNCHERS[BROWSER];
