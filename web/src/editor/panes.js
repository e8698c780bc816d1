/** @import { Finding, Schema } from '../../types/editor' */
/** @import { Draft } from './draft.js' */
/** @import { Workbench } from './workbench.js' */

import { Form } from './form.js';
import { LevelPane } from './level-pane.js';
import { levelOfFinding } from './places.js';
import { SimulationPane } from './simulation-pane.js';
import { SourcePane } from './source-pane.js';
import { Tabs } from './tabs.js';

/** The rules, the level, the TOML and the simulation, of which only the one that is shown is kept up to date. */
export class Panes {
  #draft;
  #bench;
  #rules;
  #level;
  #source;
  #simulation;
  #tabs;

  /**
   * @param {Draft} draft
   * @param {Schema} schema
   * @param {Pick<Workbench, 'subject' | 'choose' | 'reveal'>} bench
   * @param {() => Promise<string>} playableSource Rejects if the draft has faults.
   */
  constructor(draft, schema, bench, playableSource) {
    this.#draft = draft;
    this.#bench = bench;
    this.#rules = new Form(draft, schema, ['levels', 'name', 'version']);
    this.#level = new LevelPane(draft, schema.properties?.levels.items ?? {}, (level) => bench.choose(level));
    this.#source = new SourcePane(draft);
    this.#simulation = new SimulationPane(draft, async () => ({
      source: await playableSource(),
      subject: bench.subject,
    }));
    const tabs = [
      { id: 'rules', label: 'Rules', pane: this.#rules.element },
      { id: 'level', label: 'Level', pane: this.#level.element },
      { id: 'source', label: 'TOML', pane: this.#source.element },
      { id: 'simulation', label: 'How does it play?', pane: this.#simulation.element },
    ];
    this.#tabs = new Tabs(tabs, () => {
      this.show();
      if (this.#tabs.current === 'simulation' && !this.#simulation.isCurrent) this.#simulation.run();
    });
    this.element = this.#tabs.element;
  }

  show() {
    const [{ file, level }, { current }] = [this.#bench.subject, this.#tabs];
    this.#rules.element.inert = this.#level.element.inert = !this.#draft.file;
    if (current === 'rules') this.#rules.show(file, []);
    if (current === 'level') this.#level.show(file, level);
    if (current === 'source') this.#source.show();
    if (current === 'simulation') this.#simulation.show();
  }

  /**
   * Goes to the cell, the field or the line that a finding is about.
   * @param {Finding} finding
   */
  reveal(finding) {
    const { key, line, cells } = finding;
    const level = levelOfFinding(finding);
    if (level != null) this.#bench.choose(level);
    if (this.#draft.file && this.#tabs.current !== 'source') {
      if (cells.length) return this.#bench.reveal(cells[0]);
      const [tab, form] = level == null ? ['rules', this.#rules] : ['level', this.#level.form];
      this.#tabs.choose(tab);
      // A value of the wrong shape is in the text alone.
      if (form.fieldFor(key) && !this.#isOnlyInText(key)) return form.reveal(key);
      if (level != null) return this.#bench.reveal({ level, row: 1, column: 1 });
    }
    this.#tabs.choose('source');
    this.#source.reveal(line);
  }

  /** @param {string} key */
  #isOnlyInText(key) {
    const [outermost] = key.split(/[.[]/);
    return !Object.hasOwn(this.#draft.file ?? {}, outermost);
  }
}
