import type { RoomRequest } from './navigation.js';
import type { Join } from '../types/wire';
import { playerKey, playerName } from './identity.js';
import { loadItem, saveItem } from './storage.js';

const MOST_LONE_SEATS = 5;

/** The seat of a room's only player. It is in local storage, so it outlasts its tab. */
interface LoneSeat {
  room: string;
  token: string;
  mode?: string | null;
  /** Its tab has closed, so the next one to open the room takes the seat. */
  isLeft?: boolean;
}

/** The newest first. */
export const loneSeats = (): LoneSeat[] => JSON.parse(loadItem('lone-seats') ?? '[]');

/** The token of this tab's seat in the room, or of one that a closed tab left there. */
export const seatToken = (room: RoomRequest['room']) =>
  load(`token.${room}`) ?? loneSeats().find((seat) => seat.room === room && seat.isLeft)?.token ?? null;

/**
 * What a tab shows to get into one room. The token and the host key are in session storage, so they outlast a
 * reload or a discarded tab, and a second tab is a second person.
 */
export class Credentials {
  #request;
  #token: string | null;
  #tokenName;

  constructor(request: RoomRequest) {
    const { room, spectate, host_key } = request;
    this.#request = { ...request, host_key: host_key ?? load(`host-key.${room}`) };
    this.#tokenName = spectate ? 'watch-token' : 'token';
    this.#token = request.token ?? (spectate ? load(`watch-token.${room}`) : seatToken(room));
    if (host_key) save(`host-key.${room}`, host_key);
  }

  /** Quick play has none until it is welcomed. */
  get room() {
    return this.#request.room;
  }

  /** The fields of the next `join`. A token carries the host's role, so the host key goes only without one. */
  get join(): Omit<Join, 'protocol'> {
    const [{ spectate, host_key }, token] = [this.#request, this.#token];
    const name = spectate ? '' : playerName();
    return {
      ...this.#request,
      name,
      key: playerKey(),
      queue: true,
      token,
      host_key: token ? null : host_key,
    };
  }

  welcomed(room: string, token: string | null = null) {
    Object.assign(this.#request, { room, mode: null });
    this.#setToken(token);
  }

  /** Forgets the secret that a `bad_token` was about. False if there was none, so the next join would be the same. */
  forgetRefused() {
    if (this.#token) this.forgetToken();
    else if (this.#request.host_key) this.forgetHostKey();
    else return false;
    return true;
  }

  /** Keeps the seat beyond this tab, or with false no longer does. Another tab's seat is left as it is. */
  keepLoneSeat(seat: Pick<LoneSeat, 'mode' | 'isLeft'> | false) {
    const [room, token] = [this.room, this.#token];
    const others = loneSeats().filter((other) => other.token !== token);
    const seats = seat && token ? [{ ...seat, room, token }, ...others] : others;
    saveItem('lone-seats', seats.length ? JSON.stringify(seats.slice(0, MOST_LONE_SEATS)) : null);
  }

  forgetToken() {
    this.keepLoneSeat(false);
    this.#setToken(null);
  }

  forgetHostKey() {
    this.#request.host_key = null;
    save(`host-key.${this.room}`, null);
  }

  #setToken(token: string | null) {
    this.#token = token;
    save(`${this.#tokenName}.${this.room}`, token);
  }
}

const load = (item: string): string | null => loadItem(item, 'sessionStorage');
const save = (item: string, value: string | null) => saveItem(item, value, 'sessionStorage');
