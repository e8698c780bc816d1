// Following a tournament, as an onlooker or as an entrant.

import type { Join, Reserved, ServerMessage, Tournament, TournamentNews } from '../../types/wire';
import { isNotFound, messageOf, requestJson, socketEndpoint } from '../api.js';
import { ContestSocket, requestSettled } from '../contest/socket.js';
import { playerKey, storedKey } from '../identity.js';
import type { Failure } from '../net/connection.js';
import { showAnnouncement, toast } from '../ui/notices.js';
import { apiPath } from './access.js';
import { isCalledOff, progressLine } from './wording.js';

/** The least time between two requests for the full state. */
const FETCH_GAP_MS = 1000;
/** With more entrants than this, not every phone fetches the full state on each change. */
const MOST_FOLLOWED_IN_FULL = 32;
/** How often a withdrawal is looked for in the standings before it is sent again. */
const WITHDRAWAL_LOOKS = 4;
/** Carries on as the entrant that the player is, and changes nothing. */
const RESUME = { name: '', resume: true };

/** The news comes on a socket, and the full state is fetched when that tells of a change. */
export class Feed {
  news: TournamentNews | null = null;
  tournament: Tournament | null = null;
  failure: { code: Failure['code'] | 'no_tournament'; message: string } | null = null;
  protected socket?: ContestSocket;
  protected isConnected = false;
  protected isOnlooker = false;
  protected isClosed = false;
  #newsAt = 0;
  #isFetching = false;

  constructor(
    readonly code: string,
    protected changed: () => void,
  ) {}

  /** Listens without entering. A `patient` one waits out an outage even if it has never been connected. */
  watch(patient = false) {
    this.connect(null, patient);
    return this;
  }

  get summary() {
    return this.news ?? this.tournament;
  }

  /** What the tournament is waiting for. */
  progress = (now: number) => {
    if (!this.news) return '';
    return this.isConnected
      ? progressLine(this.news, Math.max(0, now - this.#newsAt))
      : 'Connection lost. Reconnecting…';
  };

  /** Takes a full state, unless it has a newer one. */
  accept(tournament: Tournament) {
    if (this.isClosed || tournament.revision <= (this.tournament?.revision ?? -1)) return;
    this.tournament = tournament;
    this.changed();
  }

  close() {
    this.isClosed = true;
    this.socket?.close();
  }

  /** Without an `entry` it only listens. An empty name keeps the one that they entered under. */
  protected connect(entry: Pick<Join, 'name' | 'resume'> | null, patient = !!this.news) {
    this.socket?.close();
    if (this.isClosed) return;
    const who = entry ? { ...entry, key: playerKey() } : { name: '', spectate: true };
    this.isOnlooker = !entry;
    const listener = {
      message: (message: ServerMessage) => {
        this.receive(message);
        this.changed();
      },
      dropped: () => (this.isConnected = false),
      failed: (failure: Failure) => {
        if (!entry)
          this.failure = { ...failure, code: failure.code === 'not_found' ? 'no_tournament' : failure.code };
        else this.refused?.(failure);
        this.changed();
      },
    };
    this.socket = new ContestSocket(socketEndpoint(), { ...who, tournament: this.code }, listener, patient);
  }

  protected receive(message: ServerMessage) {
    if (message.type === 'announcement') showAnnouncement(message);
    if (message.type === 'ignored') toast(message.reason);
    if (message.type !== 'tournament') return;
    this.news = message;
    this.#newsAt = performance.now();
    this.isConnected = true;
    this.refresh();
  }

  /** The player was not let in, or has been sent out. */
  protected refused?(failure: Failure): void;

  protected get wantsTournament() {
    return true;
  }

  /** Fetches the full state, for as long as it is wanted and behind the news. */
  protected async refresh() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (
      !this.isClosed &&
      this.wantsTournament &&
      (this.news?.revision ?? -1) > (this.tournament?.revision ?? -1)
    ) {
      const tournament = await requestJson<Tournament>(apiPath(this.code)).catch(() => null);
      if (tournament) this.accept(tournament);
      await new Promise((resolve) => setTimeout(resolve, FETCH_GAP_MS));
    }
    this.#isFetching = false;
  }
}

/** Enters the reader, and knows which match they are in. The server knows who has entered, so a reload needs only the key. */
export class EntrantFeed extends Feed {
  player?: string;
  /** Why they were not let in. */
  refusal = '';
  /** Their match, with the news as of its reservation. */
  playing: { seat: Reserved; news: TournamentNews; isOver?: boolean } | null = null;
  /** They have asked to withdraw, and the server has not been seen to agree. */
  isWithdrawing = false;
  #askedForAll = false;

  constructor(code: string, changed: () => void) {
    super(code, changed);
    this.#load().catch((error) => {
      this.failure = { code: isNotFound(error) ? 'no_tournament' : 'unreachable', message: messageOf(error) };
      changed();
    });
  }

  /** They may be called to a match. */
  get isCompeting() {
    return (
      this.isWithdrawing || (this.news?.phase !== 'finished' && this.news?.you?.standing.status === 'active')
    );
  }

  get showsAll() {
    const { news } = this;
    return !news || this.#askedForAll || news.entrants <= MOST_FOLLOWED_IN_FULL || news.phase === 'finished';
  }

  showAll() {
    this.#askedForAll = true;
    this.refresh();
    this.changed();
  }

  enter(name: string) {
    this.refusal = '';
    this.connect({ name });
  }

  /** Without a connection, it is sent when the next news shows that there is one again. */
  withdraw() {
    this.isWithdrawing = true;
    if (this.isConnected) this.#sendWithdrawal();
    this.changed();
  }

  comeBack() {
    this.playing = null;
    this.refresh();
    this.changed();
  }

  /** An onlooker who is in the tournament again, as when a ban has ended, must hear of their matches. */
  override accept(tournament: Tournament) {
    super.accept(tournament);
    if (!this.isOnlooker || this.isWithdrawing || this.#statusIn(this.tournament ?? tournament) !== 'active')
      return;
    this.refusal = '';
    this.connect(RESUME);
  }

  protected override get wantsTournament() {
    return !this.playing && (this.showsAll || !!this.refusal);
  }

  protected override receive(message: ServerMessage) {
    super.receive(message);
    const { news, playing } = this;
    if (message.type === 'reserved' && news && message.room !== playing?.seat.room)
      this.playing = { seat: message, news };
    if (message.type !== 'tournament') return;
    this.player = message.you?.standing.player ?? this.player;
    if (this.isWithdrawing && message.you) this.#sendWithdrawal();
    // Results stay up into the next round, but not if the match is found not to count.
    const showsResults = playing?.isOver && message.round !== playing.news.round;
    if (playing && !showsResults && isCalledOff(message, playing.news.round)) {
      this.comeBack();
      toast('That match is over.');
    }
  }

  protected override refused(failure: Failure) {
    this.refusal = failure.message;
    this.isWithdrawing = false;
    this.comeBack();
    this.connect(null);
  }

  async #load() {
    const key = storedKey();
    const [tournament, profile] = await Promise.all([
      requestJson<Tournament>(apiPath(this.code)),
      key ? requestJson<{ player: string }>('me', { key }) : null,
    ]);
    this.player = profile?.player;
    this.accept(tournament);
    const status = this.#statusIn(tournament);
    if (status && status !== 'removed') this.connect(RESUME);
    else if (tournament.phase !== 'finished') this.connect(null);
  }

  #statusIn({ standings }: Tournament) {
    return standings.find(({ player }) => player === this.player)?.status;
  }

  /** The server does not answer a `leave`, and a dead link takes one without complaint. Only the standings tell. */
  async #sendWithdrawal() {
    this.socket?.send({ type: 'leave' });
    // An entrant's socket would still take them to a match that is booked.
    this.connect(null);
    const isOut = (tournament: Tournament) =>
      tournament.phase === 'finished' || this.#statusIn(tournament) !== 'active';
    try {
      this.accept(await requestSettled(apiPath(this.code), isOut, { tries: WITHDRAWAL_LOOKS }));
      this.isWithdrawing = false;
      if (this.news) this.news = { ...this.news, you: null };
      this.changed();
    } catch {
      this.connect(RESUME);
    }
  }
}
