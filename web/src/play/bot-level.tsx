import type { RoomProps } from './actions.js';
import './bot-level.css';

const LAST_LEVELS = { easier: 1, harder: 20 };

/** The level of the next match's bots in quick play, and the buttons that change it. */
export function BotLevel({ visit, view: { room, welcome } }: Pick<RoomProps, 'visit' | 'view'>) {
  const level = room.bot_level;
  if (!level || !room.seats.some((occupant) => occupant?.bot)) return null;
  const button = (type: 'easier' | 'harder', label: string) =>
    welcome.seat != null && (
      <button class="small" disabled={level === LAST_LEVELS[type]} onClick={() => visit.send({ type })}>
        {label}
      </button>
    );
  return (
    <div id="bot-level" class="row wrap">
      <b class="grow" role="status">
        Next bots: level {level}
      </b>
      {button('easier', 'Easier')}
      {button('harder', 'Harder')}
    </div>
  );
}
