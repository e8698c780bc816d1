// Playwright's `Page` and `Locator` over WebDriver. Ivya, which is Playwright's selector engine, finds the elements.

import { writeFileSync } from 'node:fs';
import { getByLabelSelector, getByRoleSelector, getByTextSelector } from 'ivya';
import { until } from '../until.mjs';

/** WebDriver's characters for the keys that have none. */
const KEYS = {
  Backspace: '\uE003',
  Tab: '\uE004',
  Enter: '\uE006',
  Shift: '\uE008',
  Control: '\uE009',
  ControlOrMeta: '\uE009',
  Escape: '\uE00C',
  Space: ' ',
  End: '\uE010',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
  Delete: '\uE017',
};
const keyAction = (type) => (key) => ({ type, value: KEYS[key] ?? key.replace(/^Key/, '').toLowerCase() });
const [keyDown, keyUp] = [keyAction('keyDown'), keyAction('keyUp')];
const moveTo = (x, y) => ({ type: 'pointerMove', x: Math.round(x), y: Math.round(y), duration: 0 });

/** An expression that calls a function in the page. */
export const sourceOf = (script, argument) =>
  typeof script === 'string' ? script : `(${script})(${JSON.stringify(argument)})`;

/** What pages and locators both have: ways to find what is inside them. */
class Scope {
  constructor(page, selectors) {
    this.page = page ?? this;
    this.selectors = selectors;
  }

  locator(selector, { hasText } = {}) {
    const text = hasText && getByTextSelector(hasText).replace(':text=', ':has-text=');
    return new Locator(this.page, [...this.selectors, selector, ...(text ? [text] : [])]);
  }

  getByRole = (role, options) => this.locator(getByRoleSelector(role, options));
  getByLabel = (text, options) => this.locator(getByLabelSelector(text, options));
  getByText = (text, options) => this.locator(getByTextSelector(text, options));
}

export class Page extends Scope {
  #context;
  #handle;
  #url = 'about:blank';

  constructor(context, handle) {
    super(null, []);
    this.#context = context;
    this.#handle = handle;
  }

  keyboard = {
    down: (key) => this.#keys([keyDown(key)]),
    up: (key) => this.#keys([keyUp(key)]),
    press: (keys) => this.#keys([...keys.split('+').map(keyDown), ...keys.split('+').reverse().map(keyUp)]),
    type: (text) =>
      this.#keys([...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value })))),
  };

  mouse = {
    move: (x, y) => this.#point([moveTo(x, y)]),
    down: () => this.#point([{ type: 'pointerDown', button: 0 }]),
    up: () => this.#point([{ type: 'pointerUp', button: 0 }]),
    click: (x, y, { button } = {}) =>
      this.#point([
        moveTo(x, y),
        ...['pointerDown', 'pointerUp'].map((type) => ({ type, button: button === 'right' ? 2 : 0 })),
      ]),
  };

  goto = (url) => this.#command('POST', '/url', { url });
  reload = () => this.#command('POST', '/refresh');
  goBack = () => this.#command('POST', '/back');
  on = (event, listener) => this.#context.on(event, listener);
  close = () => this.#context.close();
  /** As of the latest look at the page. */
  url = () => this.#url;
  $eval = (selector, script, argument) => this.locator(selector).first().evaluate(script, argument);
  $$eval = (selector, script, argument) => this.locator(selector).evaluateAll(script, argument);

  async evaluate(script, argument) {
    const call = typeof script === 'string' ? `${script}` : `return ${sourceOf(script, argument)}`;
    return this.run(call);
  }

  /** Runs the body of a function in the page, and gives what it returns. */
  async run(body) {
    const script = `return (async () => { ${body}\n })().then((value) => [location.href, value])`;
    const [url, value] = await this.#command('POST', '/execute/sync', { script, args: [] });
    this.#url = url;
    return value;
  }

  /** The window is larger than the page by its toolbar. */
  async setViewportSize({ width, height }) {
    await until(async () => {
      const [inner, outer] = [
        await this.run('return [innerWidth, innerHeight]'),
        await this.#command('GET', '/window/rect'),
      ];
      if (inner[0] === width && inner[1] === height) return true;
      const size = { width: outer.width + width - inner[0], height: outer.height + height - inner[1] };
      await this.#command('POST', '/window/rect', size);
    });
  }

  async screenshot({ path }) {
    writeFileSync(path, await this.#command('GET', '/screenshot'), 'base64');
  }

  /** The pattern may begin with `**`, and has no other wildcard. */
  route(pattern, handle) {
    this.#context.gateway.routes.push({
      matches: (url) => url.endsWith(pattern.replace(/^\*\*/, '')),
      handle,
    });
  }

  async waitForEvent(event, accept = () => true) {
    if (event === 'popup') {
      const other = async () =>
        (await this.#command('GET', '/window/handles')).find((each) => each !== this.#handle);
      return new Page(this.#context, await until(other));
    }
    const heard = [];
    this.#context.on(event, (subject) => heard.push(subject));
    return until(() => heard.find(accept));
  }

  #command(method, path, body) {
    return this.#context.command(this.#handle, method, path, body);
  }

  #keys(actions) {
    return this.#command('POST', '/actions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
  }

  #point(actions) {
    return this.#command('POST', '/actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }
}

/**
 * Runs in the page. Gives the point at which a click would reach an element, once it is enabled and nothing covers
 * it. If the element has moved by the time of the press, the page gets none of that click, and `missed` is set.
 */
function aimAt(element) {
  const reach = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const point = [x + width / 2, y + height / 2];
    return width > 0 && element.contains(document.elementFromPoint(...point)) && point;
  };
  if (!reach()) element.scrollIntoView({ block: 'center', inline: 'center' });
  const point = !element.matches(':disabled, [aria-disabled=true]') && reach();
  if (!point) return null;
  const aim = (window.aim = Object.assign(new AbortController(), { missed: false }));
  const guard = (event) => {
    if (event.type === 'pointerdown') aim.missed = !element.contains(event.target);
    if (!aim.missed) return aim.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['pointerdown', 'pointerup', 'click'])
    addEventListener(type, guard, { capture: true, signal: aim.signal });
  return point;
}

class Locator extends Scope {
  first = () => this.nth(0);
  last = () => this.nth(-1);
  nth = (index) => this.locator(`nth=${index}`);
  count = () => this.evaluateAll((all) => all.length);
  allTextContents = () => this.evaluateAll((all) => all.map(({ textContent }) => textContent));
  textContent = () => this.evaluate(({ textContent }) => textContent);
  inputValue = () => this.evaluate(({ value }) => value);
  getAttribute = (name) => this.evaluate((element, name) => element.getAttribute(name), name);
  boundingBox = () => this.evaluate((element) => element.getBoundingClientRect().toJSON());
  focus = () => this.evaluate((element) => element.focus());
  scrollIntoViewIfNeeded = () => this.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
  isVisible = async () => (await this.locator('visible=true').count()) > 0;

  evaluateAll(script, argument) {
    const selector = JSON.stringify(this.selectors.join(' >> '));
    return this.page.run(`
      const engine = window.ivya?.Ivya.create({ browser: 'webkit' });
      const all = engine?.querySelectorAll(engine.parseSelector(${selector}), document) ?? [];
      return (${script})(all, ${JSON.stringify(argument)})`);
  }

  /** Waits for the element, and fails if there are several. */
  async evaluate(script, argument) {
    const onOne = `async (all, argument) => {
      if (all.length > 1) throw new Error(all.length + ' elements match');
      return all.length && { value: await (${script})(all[0], argument) };
    }`;
    return (await this.#until(() => this.evaluateAll(onOne, argument))).value;
  }

  /** Holds on to the element, also once it is hidden or removed. */
  async elementHandle() {
    const index = await this.evaluate((element) => (window.held ??= []).push(element) - 1);
    return { evaluate: (script) => this.page.run(`return (${script})(window.held[${index}])`) };
  }

  async waitFor({ state = 'visible' } = {}) {
    const isThere = ['visible', 'hidden'].includes(state) ? this.isVisible : this.count;
    await this.#until(async () => !!(await isThere()) === ['visible', 'attached'].includes(state));
  }

  async click(options) {
    await this.#until(async () => {
      const point = await this.evaluate(aimAt);
      if (!point) return false;
      await this.page.mouse.click(...point, options);
      return this.page.run('window.aim?.abort(); return !window.aim?.missed');
    });
  }

  async check() {
    if (!(await this.evaluate(({ checked }) => checked))) await this.click();
  }

  /** The keyboard can type only the characters of its layout, so the text is inserted as a paste would be. */
  async fill(text) {
    await this.waitFor();
    await this.evaluate((field, text) => {
      field.focus();
      field.select();
      document.execCommand('insertText', false, text);
    }, text);
  }

  #until(check) {
    return until(check).catch((cause) => {
      throw new Error(`at ${this.selectors.join(' >> ')}`, { cause });
    });
  }
}
