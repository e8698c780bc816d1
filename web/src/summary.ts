// What a finished match comes to. The results, the history, the replay and the console all show this, so they agree.
// It does not touch the DOM.

import type { GameOver, Participant, Stats } from '../types/wire';
import { formatScore } from './format.js';
import { distinctNames, marked } from './names.js';
import { sidesOf } from './sides.js';
import { verdict } from './verdict.js';

/** A stored match also says which seats had a bot at the end. */
type Result = GameOver & { bots?: boolean[] };

/** Someone who is in the match's room now. */
interface Known {
  id?: number | null;
  player?: string | null;
  name: string;
  label: string;
}

/** One person or bot, however many stays they had. It is their last stay, with the `from` of their first. */
export interface Line extends Participant {
  /** No two lines have the same. */
  label: string;
  /** What the scoreboard showed for them when the match ended, or when they left it. */
  score: number;
  /** The sum of their stays' points. It differs from the score if they came to a seat that had some. */
  earned: number;
  /** Null if they left. */
  stats: Stats | null;
  /** Who that is in the room. */
  known?: Known;
}

/** @param room Those who are in the room keep the labels that they have there. */
export function summaryOf(result: Result, room: Known[] = []) {
  const stays = staysOf(result);
  const lines = labelled(merged(stays), room);
  const order = sidesOf(result).flat();
  const place = ({ stats, seat }: Line) => (stats ? stats.rank * order.length + order.indexOf(seat) : 99);
  const names = result.names.map(
    (_, seat) => lines.find((line) => line.seat === seat && !line.left)?.label ?? null,
  );
  return {
    /** Those who finished, by rank and side, and then those who left. */
    lines: lines.sort((a, b) => place(a) - place(b)),
    /** The team's score, or the sides' from the highest down, as in "5–3". Empty if each plays alone. */
    score: scoreOf(result, stays),
    verdict: (ownSeat?: number | null) => verdict({ ...result, names }, ownSeat),
  };
}

function staysOf({ participants, names, bots, scores, stats }: Result): Line[] {
  const stays: Participant[] = participants?.length
    ? participants
    : // Version 0.1.0 stored only the last name in each seat.
      names.flatMap((name, seat) =>
        name == null ? [] : { name, seat, bot: !!bots?.[seat], points: scores[seat], left: false },
      );
  return stays.map((stay) => ({
    ...stay,
    label: stay.name,
    score: (stay.grant ?? 0) + stay.points,
    earned: stay.points,
    stats: stay.left ? null : stats[stay.seat],
  }));
}

/**
 * A stay continues one that had ended before it, if it has the same person, the same key or the same seat's bot. So
 * two tabs that play at once are two people. A bot that gave way before it earned anything is left out.
 */
function merged(stays: Line[]) {
  const lines: Line[] = [];
  for (const stay of stays) {
    const { person, player, bot, seat, from = 0 } = stay;
    const ended = lines.filter(({ left, to = 0 }) => left && to <= from);
    const earlier =
      ended.find((line) => person != null && line.person === person) ??
      ended.find((line) => (bot ? line.bot && line.seat === seat : player && line.player === player));
    if (earlier) Object.assign(earlier, stay, { from: earlier.from, earned: earlier.earned + stay.earned });
    else lines.push({ ...stay });
  }
  const gaveWay = ({ left, seat, to = 0 }: Line) =>
    left && stays.some((next) => !next.bot && next.seat === seat && next.from === to);
  return lines.filter((line) => !(line.bot && !line.earned && gaveWay(line)));
}

/** Equal names are numbered in the order that people came to the room, as they are there. */
function labelled(lines: Line[], room: Known[]) {
  const newcomers = room.filter(({ id }) => id != null && !lines.some(({ person }) => person === id));
  for (const line of lines.filter(({ bot }) => !bot)) {
    line.known =
      room.find(({ id }) => id != null && id === line.person) ??
      newcomers.find(({ name, player }) => name === line.name && (player ?? null) === (line.player ?? null));
  }
  const keepsLabel = ({ known, name }: Line) => known?.name === name;
  const arrival = (line: Line) => (keepsLabel(line) ? 0 : (line.person ?? Number.MAX_VALUE));
  const byArrival = [...lines].sort((a, b) => arrival(a) - arrival(b));
  const labels = distinctNames(
    byArrival.map((line) => (keepsLabel(line) ? line.known!.label : marked(line))),
  );
  byArrival.forEach((line, index) => (line.label = labels[index]));
  return lines;
}

/** A side's score outlasts its players, so it is that of whoever was there last. */
function scoreOf({ won, sides = [] }: Result, stays: Line[]) {
  const latestFirst = [...stays].sort((a, b) => +a.left - +b.left || (b.to ?? 0) - (a.to ?? 0));
  if (won != null) return `${formatScore(latestFirst[0]?.score ?? 0)} points`;
  const scores = sides.map((side) => latestFirst.find(({ seat }) => side.includes(seat))?.score ?? 0);
  return scores
    .sort((a, b) => b - a)
    .map(formatScore)
    .join('–');
}
