const STICK_DEAD_ZONE = 0.35;
const LEFT = 14;
const RIGHT = 15;
/** The bottom face button and the right trigger. */
const ACTION = [0, 7];

/** The pads that are plugged in. Some browsers offer none on plain http. */
export function gamepads() {
  return [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad != null);
}

export function padDirection() {
  for (const { axes, buttons } of gamepads()) {
    if (buttons[LEFT]?.pressed || axes[0] < -STICK_DEAD_ZONE) return -1;
    if (buttons[RIGHT]?.pressed || axes[0] > STICK_DEAD_ZONE) return 1;
  }
  return 0;
}

export function isPadActionDown() {
  return gamepads().some(({ buttons }) => ACTION.some((button) => buttons[button]?.pressed));
}
