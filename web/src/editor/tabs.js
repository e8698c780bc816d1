import { make, setVisible } from '../ui/dom.js';

/** @typedef {{ id: string, label: string, pane: HTMLElement }} Tab */

/** Panes of which one is shown, under a row of tabs that the arrow keys move along. */
export class Tabs {
  #tabs;
  #onChange;

  /**
   * @param {Tab[]} tabs
   * @param {() => void} onChange
   */
  constructor(tabs, onChange) {
    this.#onChange = onChange;
    this.#tabs = tabs.map(({ id, label, pane }, index) => {
      const button = make('button', { id: `tab-${id}`, role: 'tab', onclick: () => this.choose(id) }, label);
      button.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const next = step && this.#tabs.at((index + step) % tabs.length);
        if (!next) return;
        next.button.focus();
        this.choose(next.id);
      };
      return { id, button, panel: make('div', { role: 'tabpanel', ariaLabel: label }, pane) };
    });
    const list = make(
      'div',
      { role: 'tablist', ariaLabel: 'Settings' },
      ...this.#tabs.map(({ button }) => button),
    );
    this.element = make('div', { id: 'panes' }, list, ...this.#tabs.map(({ panel }) => panel));
    this.current = tabs[0].id;
    this.#show();
  }

  /** @param {string} id */
  choose(id) {
    this.current = id;
    this.#show();
    this.#onChange();
  }

  #show() {
    for (const { id, button, panel } of this.#tabs) {
      button.ariaSelected = String(id === this.current);
      button.tabIndex = id === this.current ? 0 : -1;
      setVisible(panel, id === this.current);
    }
  }
}
