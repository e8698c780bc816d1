import { make } from '../ui/dom.js';
import { modeLabel } from '../ui/mode-label.js';

/** The mode that the URL asks for. Empty for all modes. */
export const chosenMode = () => new URLSearchParams(location.search).get('mode') ?? '';

/**
 * Radio buttons for a mode. The choice is kept in the URL, so it survives a reload and a visit to a replay.
 * @param {string[]} modes The first is the default. An empty name stands for all modes.
 * @param {(mode: string) => void} onChange
 */
export function modeFilter(modes, onChange) {
  const chosen = chosenMode() || modes[0];
  const choices = [...new Set([...modes, chosen])].map((mode) => {
    const onchange = () => {
      const others = location.search.replace(/&mode=[^&]*/, '');
      history.replaceState(history.state, '', mode ? `${others}&mode=${encodeURIComponent(mode)}` : others);
      onChange(mode);
    };
    const input = make('input', { type: 'radio', name: 'mode-filter', checked: mode === chosen, onchange });
    return make('label', '', input, modeLabel(mode || 'All'));
  });
  return make('div', { className: 'choices', role: 'radiogroup', ariaLabel: 'Mode' }, ...choices);
}
