// Generated from docs/schemas/protocol.json by `npm run wire-types` in tests/.

export type Protocol =
  | ClientMessage
  | ServerMessage
  | NewRoom
  | CreatedRoom
  | RoomListing
  | ModeListing
  | JourneyMap
  | JourneyProgress
  | MatchPage
  | BestScore
  | BestScoreTable
  | Profile
  | NewTournament
  | CreatedTournament
  | Tournament
  | TableCorrection
  | MatchRatings
  | PlayerRatings
  | Leaderboard
  | Daily
  | NodeList
  | SharedModePage
  | SharedBoard
  | TournamentPage
  | Overview
  | RoomPage
  | RoomDetail
  | SetAsideRooms
  | NewBan
  | BanPage
  | NameLockPage
  | ReportPage
  | AuditPage
  | FoundPlayers
  | ScoreTable
  | Notices
  | NewReport;
export type ClientMessage =
  | ({
      type: 'join';
    } & Join)
  | {
      type: 'ready';
    }
  | {
      type: 'unready';
    }
  | ({
      type: 'input';
    } & Input)
  | {
      id: number;
      type: 'ping';
    }
  | {
      away: boolean;
      type: 'away';
    }
  | {
      type: 'leave';
    }
  | {
      type: 'start';
    }
  | {
      paused: boolean;
      type: 'pause';
    }
  | {
      seat?: Seat | null;
      strength?: Strength | null;
      type: 'add_bot';
    }
  | {
      seat: Seat;
      type: 'remove_bot';
    }
  | {
      seat: Seat;
      type: 'kick';
    }
  | {
      name: string;
      type: 'rename';
    }
  | {
      type: 'sit';
    }
  | {
      type: 'stand';
    }
  | {
      reaction: Reaction;
      type: 'react';
    }
  | {
      mode: string;
      type: 'set_mode';
    }
  | {
      board: number;
      type: 'set_board';
    }
  | {
      rotation: Rotation;
      type: 'set_rotation';
    }
  | {
      allowed: boolean;
      type: 'set_drop_in';
    }
  | {
      locked: boolean;
      type: 'lock';
    }
  | {
      id: PersonId;
      type: 'make_host';
    }
  | {
      id: PersonId;
      type: 'kick_person';
    }
  | {
      type: 'resume';
    }
  | {
      type: 'easier';
    }
  | {
      type: 'harder';
    }
  | {
      option: number;
      type: 'choose';
    };
export type PlayerId = string;
export type Tick = number;
export type Seat = number;
export type Strength = 'easy' | 'normal' | 'hard';
export type Reaction = 'clap' | 'laugh' | 'wow' | 'oops' | 'good_game' | 'hurry';
export type Rotation = 'none' | 'winner_stays' | 'everyone';
export type PersonId = number;
export type ServerMessage =
  | ({
      type: 'welcome';
    } & Welcome)
  | ({
      type: 'room';
    } & RoomState)
  | ({
      type: 'batch';
    } & Batch)
  | ({
      type: 'still';
    } & Still)
  | ({
      type: 'game_over';
    } & GameOver)
  | {
      id: number;
      tick?: Tick | null;
      type: 'pong';
    }
  | ({
      type: 'error';
    } & Refusal)
  | {
      people: Spectator[];
      type: 'queue';
    }
  | {
      rows: TallyRow[];
      type: 'tally';
    }
  | {
      id: PersonId;
      reaction: Reaction;
      type: 'reaction';
    }
  | {
      reason: string;
      type: 'ignored';
    }
  | ({
      type: 'tournament';
    } & TournamentNews)
  | ({
      type: 'reserved';
    } & Reserved)
  | ({
      type: 'searching';
    } & Searching)
  | ({
      type: 'announcement';
    } & Announcement)
  | ({
      type: 'datagrams';
    } & DatagramOffer)
  | {
      type: 'packets';
    }
  | {
      board: number;
      options: Upgrade[];
      type: 'offer';
      until: Tick;
    };
export type RoomCode = string;
export type CellRole = never | 'brick' | 'gate' | 'wall' | 'exit';
export type Trigger = 'pick' | 'board' | 'save' | 'smash' | 'break' | 'catch' | 'miss';
export type EffectKind =
  | 'damage'
  | 'speed'
  | 'length'
  | 'twin'
  | 'magnet'
  | 'burst'
  | 'beam'
  | 'spark'
  | 'split'
  | 'phase'
  | 'drop'
  | 'shield'
  | 'lives'
  | 'time';
export type BotLevel = number;
export type ContestKind = ('tournament' | 'ranked' | 'daily') | 'challenge';
export type Phase = 'lobby' | 'countdown' | 'playing' | 'paused' | 'results';
export type PickupId = number;
export type PickupKind = ('extra_ball' | 'wide' | 'shield') | 'narrow' | 'bolt';
export type BallId = number;
export type Update = {
  tick: Tick;
} & (
  | {
      id: BallId;
      type: 'ball';
      vx: number;
      vy: number;
      x: number;
      y: number;
    }
  | {
      position: number;
      seat: Seat;
      type: 'paddle';
      velocity: number;
    }
  | {
      id: BallId;
      owner?: Seat | null;
      traits: BallTraits;
      type: 'spawn';
    }
  | {
      id: BallId;
      type: 'remove';
    }
  | {
      id: BallId;
      owner?: Seat | null;
      type: 'owner';
    }
  | {
      id: BallId;
      traits: BallTraits;
      type: 'traits';
    }
  | {
      id: BallId;
      seat: Seat;
      surface: Surface;
      type: 'bounce';
    }
  | {
      cell: number;
      id: BallId;
      life: number;
      type: 'hit';
    }
  | {
      cell: number;
      kind: number;
      life: number;
      type: 'cell';
    }
  | {
      score: number;
      seat: Seat;
      standing: Standing;
      type: 'join';
    }
  | {
      seat: Seat;
      type: 'leave';
    }
  | {
      seat: Seat;
      standing: Standing;
      type: 'standing';
    }
  | {
      cause: ScoreCause;
      cell?: number | null;
      event?: number | null;
      points: number;
      seat?: Seat | null;
      total: number;
      type: 'score';
    }
  | {
      cell: number;
      id: BallId;
      kind: PowerUp;
      seat?: Seat | null;
      type: 'power_up';
    }
  | {
      count: number;
      done: boolean;
      goal: number;
      index: number;
      type: 'target';
    }
  | {
      meters: Meters;
      type: 'meters';
    }
  | {
      shielded: boolean;
      type: 'expiry';
    }
  | {
      index: number;
      type: 'level';
    }
  | {
      cause: EndCause;
      type: 'end';
      won?: boolean | null;
    }
  | {
      seat: Seat;
      seq: number;
      type: 'ack';
    }
  | {
      seat: Seat;
      type: 'swing';
    }
  | {
      at: Tick;
      id: BallId;
      type: 'serve';
      vx: number;
      vy: number;
    }
  | {
      id: PickupId;
      kind: PickupKind;
      seat: Seat;
      type: 'pickup';
      vx: number;
      vy: number;
      x: number;
      y: number;
    }
  | {
      caught: boolean;
      id: PickupId;
      type: 'pickup_end';
    }
  | {
      type: 'sudden_death';
    }
  | {
      offer: Offer;
      seat: Seat;
      type: 'offered';
    }
  | {
      by_lot: boolean;
      seat: Seat;
      type: 'chosen';
      upgrade: number;
    }
  | {
      perks: Perks;
      seat: Seat;
      type: 'perks';
    }
  | {
      cell: number;
      kind: EffectKind;
      seat: Seat;
      type: 'effect';
      upgrade: number;
    }
  | {
      act: BossAct;
      cell: number;
      type: 'boss';
    }
);
export type Surface = never | 'paddle' | 'goal' | 'wall' | 'shield';
export type ScoreCause =
  | 'brick'
  | 'goal'
  | 'concede'
  | 'save'
  | 'power_up'
  | 'knockout'
  | 'level_visit'
  | 'target_complete'
  | 'second_left'
  | 'morale'
  | 'custom';
export type PowerUp = 'extra_ball' | 'heavy' | 'fast' | 'phasing' | 'wide' | 'shield';
export type EndCause =
  | ('board_cleared' | 'targets_met' | 'time_up' | 'out_of_lives' | 'last_standing' | 'backlog_full')
  | 'time_limit'
  | 'abandoned'
  | 'forfeit';
export type BossAct = 'shoots' | 'builds' | 'hurt' | 'parried' | 'struck' | 'falls';
export type ErrorCode =
  | 'bad_message'
  | 'unsupported_protocol'
  | 'message_too_large'
  | 'rate_limited'
  | 'join_timeout'
  | 'room_not_found'
  | 'room_full'
  | 'spectators_full'
  | 'unknown_mode'
  | 'bad_token'
  | 'not_host'
  | 'not_seated'
  | 'kicked'
  | 'replaced'
  | 'too_slow'
  | 'timed_out'
  | 'too_many_connections'
  | 'too_many_rooms'
  | 'overloaded'
  | 'forbidden_origin'
  | 'not_found'
  | 'unavailable'
  | 'restarting'
  | 'room_closed'
  | 'room_crashed'
  | 'unauthorized'
  | 'room_locked'
  | 'conflict'
  | 'entry_closed'
  | 'tournament_full'
  | 'too_many_tournaments'
  | 'banned'
  | 'sharing_off'
  | 'damaged';
export type TournamentFormat = 'swiss' | 'knockout';
export type EntrantStatus = 'active' | 'withdrawn' | 'removed' | 'eliminated';
export type TournamentPhase = 'entry' | 'running' | 'finished';
export type NodeState = 'up' | 'draining' | 'silent';
export type ReportKind = 'name' | 'mode';
export type AuditAction =
  | 'close_room'
  | 'kick'
  | 'ban'
  | 'lift_ban'
  | 'reset_name'
  | 'unlock_name'
  | 'remove_score'
  | 'remove_match'
  | 'reset_rating'
  | 'remove_mode'
  | 'feature_mode'
  | 'unfeature_mode'
  | 'announce'
  | 'withdraw_announcement'
  | 'drain'
  | 'undrain'
  | 'dismiss_report'
  | 'delete_tournament';

export interface Join {
  bot?: boolean;
  challenge?: PlayerId | null;
  compact?: boolean;
  daily?: boolean;
  datagrams?: boolean;
  format?: 'json' | 'binary';
  host_key?: string | null;
  key?: string | null;
  mode?: string | null;
  name?: string;
  protocol: number;
  queue?: boolean | null;
  ranked?: boolean;
  resume?: boolean;
  room?: string | null;
  spectate?: boolean;
  token?: string | null;
  tournament?: string | null;
}
export interface Input {
  action?: boolean;
  direction?: number | null;
  seq?: number;
  target?: number | null;
  tick?: Tick | null;
}
export interface Welcome {
  arena: Arena;
  broadcast_hz: number;
  id?: PersonId | null;
  physics_hz: number;
  player?: PlayerId | null;
  room: RoomCode;
  rules: RulesSheet;
  seat?: Seat | null;
  token?: string | null;
}
export interface Arena {
  cell: number;
  cells: number;
  corner?: number;
  paddle_depth: number;
  size: number;
  unit: number;
}
export interface RulesSheet {
  description: string;
  events: string[];
  journey?: BoardSheet | null;
  kinds: CellKind[];
  levels: string[];
  motion: Motion;
  name: string;
  pickup_radius?: number | null;
  run?: RunSheet | null;
  serve_after_goal?: boolean;
  sides?: Seat[][];
  smash?: Smash | null;
  sudden_death?: boolean;
  target_levels?: (number | null)[];
  targets: string[];
  team: boolean;
}
export interface BoardSheet {
  boards: number;
  name: string;
  number: number;
  stars: string[];
}
export interface CellKind {
  label?: string | null;
  role: CellRole;
}
export interface Motion {
  paddle_push: number;
  paddle_speed: number;
  return_gain?: number;
  return_speed_max: number;
  return_speed_min: number;
  speed_cap: number;
}
export interface RunSheet {
  bosses: number[];
  upgrades: Upgrade[];
}
export interface Upgrade {
  effects: Effect[];
  most: number;
  name: string;
  price?: string | null;
  text: string;
}
export interface Effect {
  amount: number;
  chance: number;
  on?: Trigger | null;
  type: EffectKind;
}
export interface Smash {
  reach: number;
  recovery: number;
  recovery_speed: number;
  speed: number;
  window: number;
}
export interface RoomState {
  awaited?: PersonId[];
  bot_level?: BotLevel | null;
  contest?: ContestKind | null;
  drop_in?: boolean;
  ends_in_ms?: number | null;
  host?: Seat | null;
  host_id?: PersonId | null;
  locked?: boolean;
  matches: number;
  mode?: string;
  phase: Phase;
  public: boolean;
  rotation?: 'none' | 'winner_stays' | 'everyone';
  /**
   * @minItems 4
   * @maxItems 4
   */
  seats: (Occupant | null)[];
  spectators: number;
  waiting: boolean;
}
export interface Occupant {
  away: boolean;
  bot?: Strength | null;
  id?: PersonId | null;
  name: string;
  player?: PlayerId | null;
  program?: boolean;
  ready: boolean;
  wins: number;
}
export interface Batch {
  extras?: Extras;
  grid?: Grid | null;
  skipped?: boolean;
  snapshot?: Snapshot | null;
  tick: Tick;
  updates: Update[];
}
export interface Extras {
  builds?: Build[];
  pickups: Pickup[];
  serves: Serve[];
  sudden_death: boolean;
  /**
   * @minItems 4
   * @maxItems 4
   */
  swings: (Tick | null)[];
}
export interface Build {
  offer?: Offer | null;
  perks: Perks;
  upgrades: number[];
}
export interface Offer {
  /**
   * @minItems 3
   * @maxItems 3
   */
  options: number[];
  until: Tick;
}
export interface Perks {
  damage: number;
  length: number;
  magnet: number;
  speed: number;
  twin: number;
}
export interface Pickup {
  course: Course;
  id: PickupId;
  kind: PickupKind;
  seat: Seat;
}
export interface Course {
  vx: number;
  vy: number;
  x: number;
  y: number;
}
export interface Serve {
  at: Tick;
  id: BallId;
  vx: number;
  vy: number;
}
export interface Grid {
  kind: number[];
  life: number[];
}
export interface Snapshot {
  balls: Ball[];
  meters: Meters;
  /**
   * @minItems 4
   * @maxItems 4
   */
  players: (Player | null)[];
  targets: Progress[];
}
export interface Ball {
  course: Course;
  id: BallId;
  owner?: Seat | null;
  traits: BallTraits;
}
export interface BallTraits {
  fast: boolean;
  mass: number;
  permanent: boolean;
  phasing_until?: Tick | null;
  radius: number;
}
export interface Meters {
  backlog?: number | null;
  backlog_cap?: number | null;
  backlog_threshold?: number | null;
  elapsed: number;
  finale: boolean;
  game_clock?: number | null;
  level: number;
  lives?: number | null;
  morale?: number | null;
  peak: boolean;
  time_left?: number | null;
}
export interface Player {
  paddle: Paddle;
  score: number;
  standing: Standing;
}
export interface Paddle {
  position: number;
  velocity: number;
}
export interface Standing {
  length: number;
  lives?: number | null;
  out: boolean;
  shield: boolean;
}
export interface Progress {
  count: number;
  done: boolean;
  goal: number;
}
export interface Still {
  extras?: Extras;
  grid: Grid;
  snapshot: Snapshot;
  tick: Tick;
}
export interface GameOver {
  cause: EndCause;
  id: string;
  journey?: BoardResult | null;
  /**
   * @minItems 4
   * @maxItems 4
   */
  names: (string | null)[];
  participants?: Participant[];
  reason: string;
  run?: RunResult | null;
  /**
   * @minItems 4
   * @maxItems 4
   */
  scores: number[];
  sides?: Seat[][];
  /**
   * @minItems 4
   * @maxItems 4
   */
  stats: (Stats | null)[];
  ticks: number;
  unsaved?: boolean;
  winners: Seat[];
  won?: boolean | null;
}
export interface BoardResult {
  name: string;
  number: number;
  stars: boolean[];
}
export interface Participant {
  bot: boolean;
  from?: number;
  grant?: number;
  left: boolean;
  level?: BotLevel | null;
  minded?: number;
  misses?: number;
  name: string;
  person?: PersonId | null;
  player?: PlayerId | null;
  points: number;
  program?: boolean;
  saves?: number;
  seat: Seat;
  strength?: Strength | null;
  to?: number;
}
export interface RunResult {
  boards: number;
  /**
   * @minItems 4
   * @maxItems 4
   */
  builds: string[][];
  depth: number;
  seed: number;
}
export interface Stats {
  bricks: number;
  goals: number;
  misses: number;
  rank: number;
  saves: number;
}
export interface Refusal {
  code: ErrorCode;
  message: string;
  reason?: string | null;
  seconds_left?: number | null;
}
export interface Spectator {
  away: boolean;
  id: PersonId;
  name: string;
  player?: PlayerId | null;
  program?: boolean;
  wants_seat: boolean;
}
export interface TallyRow {
  id?: PersonId | null;
  matches: number;
  name: string;
  player?: PlayerId | null;
  points: number;
  program?: boolean;
  wins: number;
}
export interface TournamentNews {
  break_seconds: number;
  code: RoomCode;
  created_at_ms: number;
  entrants: number;
  format: TournamentFormat;
  held: boolean;
  leaders: StandingsRow[];
  mode: string;
  name?: string | null;
  next_round_in_ms?: number | null;
  no_show_seconds: number;
  phase: TournamentPhase;
  planned_rounds?: number | null;
  playing: number;
  revision: number;
  round: number;
  table_size: number;
  you?: OwnEntry | null;
}
export interface StandingsRow {
  buchholz: number;
  byes: number;
  lot: number;
  name: string;
  played: number;
  player: PlayerId;
  podium?: number | null;
  points: number;
  program?: boolean;
  rank: number;
  score: number;
  status: EntrantStatus;
  wins: number;
}
export interface OwnEntry {
  bye: boolean;
  names: string[];
  standing: StandingsRow;
  table?: Table | null;
}
export interface Table {
  corrected: boolean;
  finished: boolean;
  id?: string | null;
  players: PlayerId[];
  replayed: boolean;
  results: TableResult[];
  room?: RoomCode | null;
  table: number;
  walkover?: boolean;
}
export interface TableResult {
  advances: boolean;
  place?: number | null;
  player: PlayerId;
  points: number;
  score: number;
  seat?: number | null;
}
export interface Reserved {
  room: RoomCode;
  token: string;
}
export interface Searching {
  held_ms?: number;
  mode: string;
  provisional: boolean;
  range: number;
  rating: number;
  waited_ms: number;
  waiting: number;
}
export interface Announcement {
  id: number;
  seconds_left: number;
  text: string;
}
export interface DatagramOffer {
  hash?: string | null;
  host?: string | null;
  path: string;
  port: number;
}
export interface NewRoom {
  board?: number | null;
  bots?: boolean | null;
  mode?: string | null;
  public?: boolean | null;
  seed?: number | null;
  source?: string | null;
  strength?: Strength | null;
}
export interface CreatedRoom {
  code: RoomCode;
  host_key?: string | null;
}
export interface RoomListing {
  code: RoomCode;
  mode: string;
  phase: Phase;
  players: number;
  quick_play: boolean;
  seats?: number;
  spectators: number;
}
export interface ModeListing {
  boards?: number | null;
  bots: boolean;
  default: boolean;
  description: string;
  name: string;
  ranked?: boolean;
  seats?: number;
  shared?: boolean;
  sides?: Seat[][];
  team: boolean;
  title?: string;
}
export interface JourneyMap {
  arena: Arena;
  boards: MapBoard[];
  description: string;
  title: string;
}
export interface MapBoard {
  boards: number;
  description: string;
  grid?: Grid | null;
  kinds: CellKind[];
  name: string;
  number: number;
  stars: string[];
}
export interface JourneyProgress {
  reached: number;
  stars: boolean[][];
}
export interface MatchPage {
  matches: MatchRecord[];
  next?: string | null;
}
export interface MatchRecord {
  /**
   * @minItems 4
   * @maxItems 4
   */
  bots: boolean[];
  cause: EndCause;
  contest?: ContestKind | null;
  ended_at_ms: number;
  id: string;
  journey?: BoardResult | null;
  mode: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  names: (string | null)[];
  participants?: Participant[];
  reason: string;
  run?: RunResult | null;
  /**
   * @minItems 4
   * @maxItems 4
   */
  scores: number[];
  seconds: number;
  sides?: Seat[][];
  /**
   * @minItems 4
   * @maxItems 4
   */
  stats: (Stats | null)[];
  ticks: number;
  tournament?: TournamentMatch | null;
  unsaved?: boolean;
  winners: Seat[];
  won?: boolean | null;
}
export interface TournamentMatch {
  absent: string[];
  code: RoomCode;
  corrected: boolean;
  name?: string | null;
  place?: number | null;
  round: number;
}
export interface BestScore {
  against?: Opponent[];
  ended_at_ms: number;
  id: string;
  name: string;
  player?: PlayerId | null;
  score: number;
}
export interface Opponent {
  bot?: Strength | null;
  level?: BotLevel | null;
  name: string;
}
export interface BestScoreTable {
  current: boolean;
  id: string;
  line_up?: LineUp | null;
  scores: number;
}
export interface LineUp {
  bots: number;
  level?: BotLevel | null;
  people: number;
}
export interface Profile {
  name?: string | null;
  player: PlayerId;
  program?: boolean;
  recent: RecentMatch[];
  totals: ModeTotals[];
}
export interface RecentMatch {
  alone?: boolean;
  ended_at_ms: number;
  id: string;
  mode: string;
  points: number;
  rank?: number | null;
  won: boolean;
}
export interface ModeTotals {
  best_line_up?: LineUp | null;
  best_score?: number | null;
  earlier_best?: number | null;
  matches: number;
  misses: number;
  mode: string;
  save_rate?: number | null;
  saves: number;
  wins: number;
}
export interface NewTournament {
  break_seconds?: number | null;
  format?: TournamentFormat | null;
  mode?: string | null;
  name?: string | null;
  no_show_seconds?: number | null;
  rounds?: number | null;
}
export interface CreatedTournament {
  code: RoomCode;
  host_key: string;
}
export interface Tournament {
  break_seconds: number;
  code: RoomCode;
  created_at_ms: number;
  entrants: number;
  format: TournamentFormat;
  held: boolean;
  mode: string;
  name?: string | null;
  next_round_in_ms?: number | null;
  no_show_seconds: number;
  phase: TournamentPhase;
  planned_rounds?: number | null;
  revision: number;
  round: number;
  rounds: Round[];
  standings: StandingsRow[];
  table_size: number;
}
export interface Round {
  byes: PlayerId[];
  matches: Table[];
  rounds_to_follow?: number | null;
}
export interface TableCorrection {
  places: {
    [k: string]: number | null;
  };
  round: number;
  table: number;
}
export interface MatchRatings {
  changes: RatingChange[];
  pending: boolean;
}
export interface RatingChange {
  after: number;
  before: number;
  player: PlayerId;
  provisional: boolean;
  repeat: boolean;
  shared_address?: boolean;
  uncertainty: number;
  walkover?: boolean;
}
export interface PlayerRatings {
  ratings: ModeRating[];
}
export interface ModeRating {
  bots?: boolean;
  history: RatingPoint[];
  matches: number;
  mode: string;
  provisional: boolean;
  rank?: number | null;
  rating: number;
  uncertainty: number;
}
export interface RatingPoint {
  after: number;
  before: number;
  ended_at_ms: number;
  id: string;
  uncertainty: number;
}
export interface Leaderboard {
  mode: string;
  players: LeaderboardRow[];
  waiting?: WaitingBot[];
}
export interface LeaderboardRow {
  matches: number;
  name: string;
  player: PlayerId;
  provisional: boolean;
  rank?: number | null;
  rating: number;
  uncertainty: number;
}
export interface WaitingBot {
  name: string;
  player: PlayerId;
  provisional: boolean;
  rating: number;
}
export interface Daily {
  day: string;
  ends_in_ms: number;
  mode: string;
  pending: boolean;
  players: number;
  share?: string | null;
  streak: number;
  table: DailyScore[];
  you?: DailyScore | null;
}
export interface DailyScore {
  id: string;
  name: string;
  player: PlayerId;
  rank: number;
  score: number;
}
export interface NodeList {
  nodes: Node[];
}
export interface Node {
  node: string;
  rooms: number;
  state: NodeState;
  status?: NodeStatus | null;
}
export interface NodeStatus {
  backup_age_ms?: number | null;
  certificate_expires_at_ms?: number | null;
  connections: number;
  cpu_ms: number;
  draining: boolean;
  io: string;
  makes_backups?: boolean;
  players: number;
  playing_rooms: number;
  relays: number;
  rooms: number;
  sent_bytes: number;
  spectators: number;
  store_queued: number;
  store_up: boolean;
  tick_lateness_ms: number;
  ticks: number;
  uptime_ms: number;
  version: string;
  warnings?: string[];
  workers: number;
}
export interface SharedModePage {
  modes: SharedModeRow[];
  next?: string | null;
}
export interface SharedModeRow {
  authors: PlayerId[];
  description: string;
  featured: boolean;
  id: string;
  shared_at_ms: number;
  title: string;
}
export interface SharedBoard {
  authors: PlayerId[];
  beside_game: boolean;
  description: string;
  featured: boolean;
  file?: unknown;
  id: string;
  shared_at_ms: number;
  title: string;
}
export interface TournamentPage {
  next?: string | null;
  tournaments: TournamentRow[];
}
export interface TournamentRow {
  code: RoomCode;
  created_at_ms: number;
  entrants: number;
  mode: string;
  name?: string | null;
  phase: TournamentPhase;
  playing: number;
}
export interface Overview {
  at_ms: number;
  cluster: boolean;
  database: boolean;
  node: string;
  nodes: Node[];
}
export interface RoomPage {
  missing: string[];
  next?: string | null;
  rooms: RoomSummary[];
}
export interface RoomSummary {
  code: RoomCode;
  contest?: ContestKind | null;
  live: boolean;
  mode: string;
  names: string[];
  node?: string | null;
  phase: Phase;
  players: number;
  programs?: number;
  public: boolean;
  seats: number;
  spectators: number;
}
export interface RoomDetail {
  bots: Seat[];
  code: RoomCode;
  contest?: ContestKind | null;
  live: boolean;
  locked: boolean;
  mode: string;
  names: string[];
  node?: string | null;
  people: RoomPerson[];
  phase: Phase;
  players: number;
  programs?: number;
  public: boolean;
  seats: number;
  spectators: number;
}
export interface RoomPerson {
  address?: string | null;
  connected: boolean;
  host: boolean;
  id: PersonId;
  name: string;
  player?: PlayerId | null;
  program?: boolean;
  round_trip_ms?: number | null;
  seat?: Seat | null;
}
export interface SetAsideRooms {
  rooms: SetAsideRoom[];
  total: number;
}
export interface SetAsideRoom {
  at_ms: number;
  booked: boolean;
  cause: string;
  code: string;
  version: string;
}
export interface NewBan {
  address?: string | null;
  known_as?: string | null;
  player?: PlayerId | null;
  reason?: string | null;
  seconds?: number | null;
}
export interface BanPage {
  bans: Ban[];
  next?: string | null;
}
export interface Ban {
  address?: string | null;
  created_at_ms: number;
  expires_at_ms?: number | null;
  id: number;
  known_as?: string | null;
  others?: number;
  player?: PlayerId | null;
  reason: string;
  seconds_left?: number | null;
}
export interface NameLockPage {
  names: NameLock[];
  next?: string | null;
}
export interface NameLock {
  created_at_ms: number;
  expires_at_ms?: number | null;
  id: number;
  known_as?: string | null;
  name?: string | null;
  others?: number;
  player?: PlayerId | null;
  reason: string;
}
export interface ReportPage {
  next?: string | null;
  reports: Report[];
}
export interface Report {
  at_ms: number;
  count: number;
  id: number;
  kind: ReportKind;
  mode?: string | null;
  notes: string[];
  player?: PlayerId | null;
  room?: RoomCode | null;
  text: string;
}
export interface AuditPage {
  entries: AuditEntry[];
  next?: string | null;
}
export interface AuditEntry {
  action: AuditAction;
  address?: string | null;
  at_ms: number;
  id: number;
  reason: string;
  target: string;
}
export interface FoundPlayers {
  players: FoundPlayer[];
}
export interface FoundPlayer {
  name: string;
  player: PlayerId;
  program?: boolean;
}
export interface ScoreTable {
  mode: string;
  modes: string[];
  scores: SeatScore[];
  tables?: BestScoreTable[];
}
export interface SeatScore {
  against?: Opponent[];
  ended_at_ms: number;
  id: string;
  name: string;
  player?: PlayerId | null;
  score: number;
  seat: Seat;
}
export interface Notices {
  announcement?: Announcement | null;
}
export interface NewReport {
  mode?: string | null;
  note?: string | null;
  person?: PersonId | null;
  player?: PlayerId | null;
  room?: RoomCode | null;
}
