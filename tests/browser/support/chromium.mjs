import { chromium } from 'playwright-core';

/** Chromium takes this for loopback, but a page from it is not a secure context, as on a home network. */
export const LAN_HOST = 'brickpong.test';

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--no-proxy-server', `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`],
  });
}
