// Every sound is synthesised, on a pentatonic scale so that overlapping notes are consonant.

import type { Cue, Scene, MatchSetup } from '../net/scene.js';
import { loadItem, saveItem } from '../storage.js';

/** Steps of the scale. */
const TUNES: Record<string, number[]> = {
  count: [5],
  start: [10],
  headline: [7, 10],
  power_up: [10, 12, 14],
  trap: [4, 2, -1],
  won: [5, 7, 8, 10, 8, 10, 15],
  lost: [5, 4, 2, 0],
};
const SCALE = [0, 2, 4, 7, 9];
const AUDIBLE = ['hit', 'bounce', 'power_up', 'catch', 'swing', 'smash', 'recovered', 'serve'];
/** The most cues of one frame that get a sound. */
const MOST_AT_ONCE = 5;

let audio: AudioContext | undefined;
let output: AudioNode;
let muted = loadItem('muted') === 'true';

export const isMuted = () => muted;

export function setMuted(value: boolean) {
  muted = value;
  saveItem('muted', String(value));
  unlockAudio();
}

/** A browser allows sound only from a gesture, so call this on each. */
export function unlockAudio() {
  if (muted || navigator.userActivation?.hasBeenActive === false) return;
  if (!audio) {
    audio = new AudioContext();
    output = audio.createDynamicsCompressor();
    output.connect(audio.destination);
  }
  if (audio.state !== 'running') audio.resume().catch(() => {});
}

/**
 * @param step Of the scale, from the A below middle C.
 * @param shape `slide` is the last pitch over the first.
 */
export function note(
  step: number,
  type: OscillatorType,
  volume: number,
  seconds: number,
  { delay = 0, slide = 1 }: { delay?: number; slide?: number } = {},
) {
  if (muted || audio?.state !== 'running') return;
  const octave = Math.floor(step / 5);
  const frequency = 220 * 2 ** (octave + SCALE[step - octave * 5] / 12);
  const [start, end] = [audio.currentTime + delay, audio.currentTime + delay + seconds];
  const voice = new OscillatorNode(audio, { type, frequency });
  const level = audio.createGain();
  voice.frequency.setValueAtTime(frequency, start).exponentialRampToValueAtTime(frequency * slide, end);
  level.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, end);
  voice.connect(level).connect(output);
  voice.start(start);
  voice.stop(end);
}

export function playTune(name: string, volume: number = 0.2) {
  TUNES[name].forEach((step, index) => note(step, 'triangle', volume, 0.28, { delay: index * 0.09 }));
}

/** What the player does is loud, and what others do is soft. A heavy ball is an octave down. */
export function playCues(cues: Cue[], { balls }: Scene, { seat }: MatchSetup) {
  for (const cue of cues.filter(({ type }) => AUDIBLE.includes(type)).slice(0, MOST_AT_ONCE)) {
    const ball = balls.find(({ id }) => 'id' in cue && id === cue.id);
    const own = seat != null && seat === ('seat' in cue ? cue.seat : ball?.owner);
    playCue(cue, own ? 0.26 : 0.08, ball && ball.traits.mass > 1 ? -5 : 0);
  }
}

function playCue(cue: Cue, volume: number, weight: number) {
  switch (cue.type) {
    case 'power_up':
    case 'catch':
      return playTune(cue.kind === 'narrow' ? 'trap' : 'power_up', volume * 0.7);
    case 'hit':
      if (!cue.life) note(2 + weight, 'square', volume / 4, 0.08, { slide: 0.4 });
      return note(12 - Math.min(cue.life, 7) + weight, 'sine', volume, cue.life ? 0.09 : 0.3);
    case 'bounce':
      if (cue.surface === 'paddle') return note(cue.seat + weight + 2, 'triangle', volume * 1.5, 0.14);
      if (cue.surface === 'goal') return note(-2, 'sawtooth', volume * 0.7, 0.32, { slide: 0.35 });
      if (cue.surface === 'shield') return note(8, 'triangle', volume, 0.3, { slide: 2 });
      return note(weight - 3, 'sine', 0.08, 0.06);
    case 'swing':
      return note(0, 'sine', volume * 0.6, 0.13, { slide: 3 });
    case 'smash':
      // A rival's smash is a warning, so it is never soft.
      note(-5, 'triangle', 0.2 + volume, 0.22, { slide: 0.4 });
      return note(13, 'sawtooth', 0.06 + volume / 3, 0.18, { slide: 0.3 });
    case 'recovered':
      return note(15, 'sine', volume * 0.4, 0.07);
    case 'serve':
      return note(7, 'sine', 0.1, 0.25, { slide: 1.5 });
  }
}
