// A player's totals, ratings, recent form and matches: their own view of them, and everyone else's.

import type { ComponentChildren } from 'preact';
import type { ModeTotals, PlayerRatings, Profile, RecentMatch } from '../../types/wire';
import { isNotFound, requestJson } from '../api.js';
import { ago, counted, formatScore } from '../format.js';
import { playerKey, playerName, storedKey } from '../identity.js';
import { marked } from '../names.js';
import { DRAFT_ID } from '../modes.js';
import { ModeTitle, useModeTitle } from '../ui/labels.js';
import { ReportButton } from '../ui/report-link.js';
import { Loaded, useData, useJson } from '../ui/requests.js';
import { Panel } from '../ui/page.js';
import { Account } from './account.js';
import { MatchList, type MatchSource } from './matches.js';
import { Figures, ModeFilter, RatingChart, profileOf, useChosenMode } from './parts.js';
import { describeBest, outcomeOf, sum } from './wording.js';

const UNKNOWN = '–';
const FIRST_MATCH_NOTE = 'Your matches will be here, with their replays, once you have finished one.';

const percent = (share?: number | null) => (share == null ? UNKNOWN : `${Math.round(share * 100)}%`);

/** Totals outlive matches, and a match that they left is in no total. */
const hasPlayed = ({ totals, recent }: Profile) => totals.length + recent.length > 0;

const Header = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <header>
    <h1>
      <bdi>{title}</bdi>
    </h1>
    {children}
  </header>
);

const PlayPrompt = ({ children }: { children: string }) => (
  <div class="prompt">
    <p class="lead">{children}</p>
    <a class="button primary" href="?play">
      Play a match
    </a>
  </div>
);

/** It has their private matches too, and what they can do with their key. */
export function OwnProfile() {
  const data = useData(async () => {
    const key = playerKey();
    return key ? { key, profile: await requestJson<Profile>('me', { key }) } : null;
  }, []);
  if (data.value === null)
    return (
      <>
        <Header title="You are a guest" />
        <PlayPrompt>
          This browser does not let the page store anything, so you play as a guest and no match is kept under
          your name. Allow site data for this page to start a record.
        </PlayPrompt>
      </>
    );
  return (
    <Loaded data={data}>
      {(own) =>
        own && (
          <>
            <Header title={own.profile.name ?? (playerName() || 'You')}>
              {hasPlayed(own.profile) && (
                <a class="button" href={`?player=${own.profile.player}`}>
                  Public profile
                </a>
              )}
            </Header>
            {hasPlayed(own.profile) ? (
              <Records
                profile={own.profile}
                path="me/matches"
                ownKey={own.key}
                empty="None of these matches is kept any more."
              />
            ) : (
              <PlayPrompt>{FIRST_MATCH_NOTE}</PlayPrompt>
            )}
            <Account ownKey={own.key} />
          </>
        )
      }
    </Loaded>
  );
}

export function PublicProfile({ player }: { player: string }) {
  const path = `players/${encodeURIComponent(player)}`;
  const data = useData(
    () =>
      Promise.all([
        requestJson<Profile>(path).catch((error) => (isNotFound(error) ? null : Promise.reject(error))),
        profileOf(storedKey()),
      ]),
    [player],
  );

  function view(profile: Profile | null, isOwn: boolean) {
    if (!profile && isOwn)
      return (
        <>
          <Header title="No public profile yet" />
          <PlayPrompt>You have finished no public match, so others see nothing of you here.</PlayPrompt>
        </>
      );
    if (!profile) return <UnknownPlayer />;
    const { name, program } = profile;
    return (
      <>
        <Header title={marked({ name: name ?? 'A player', program })}>
          {!isOwn && name && (
            <ReportButton label="Report this name" subjects={[{ label: name, target: { player } }]} />
          )}
        </Header>
        {isOwn && <p class="none">This is what others see of you. Your private matches are left out.</p>}
        {hasPlayed(profile) ? (
          <Records profile={profile} path={`${path}/matches`} empty="No public match is kept." />
        ) : (
          <div class="columns">
            <Ratings player={player} />
            <p class="lead wide">
              {isOwn ? 'You have' : 'This player has'} finished no public match. Ranked, tournament and daily
              matches are private, though a rating is public.
            </p>
          </div>
        )}
      </>
    );
  }
  return <Loaded data={data}>{([profile, own]) => view(profile, own?.player === player)}</Loaded>;
}

/** The server cannot tell a player who was forgotten from one who never was. */
const UnknownPlayer = () => (
  <>
    <Header title="No such player" />
    <p class="lead">
      This player has asked to be forgotten, or has not finished a match yet, or the link is incomplete.
    </p>
    <div>
      <a class="button" href="?history">
        See recent matches
      </a>
    </div>
  </>
);

function Records({ profile: { player, totals, recent }, ...source }: MatchSource & { profile: Profile }) {
  const [mode, choose] = useChosenMode();
  const modes = totals.map((each) => each.mode).filter((each) => each !== DRAFT_ID);
  const contested = recent.filter(({ alone }) => !alone);
  const [saves, misses] = [sum(totals, 'saves'), sum(totals, 'misses')];
  return (
    <div class="columns">
      <div class="column">
        <Figures
          kind="overall"
          of={{
            'Matches finished': formatScore(sum(totals, 'matches')),
            Wins: formatScore(sum(totals, 'wins')),
            'Save rate': percent(saves + misses ? saves / (saves + misses) : null),
          }}
        />
        <Ratings player={player} />
        {contested.length > 0 && <RecentForm recent={contested} />}
        {totals.length > 0 && <TotalsByMode totals={totals} />}
      </div>
      <div class="wide">
        <Panel title="Matches">
          {(modes.length > 1 || mode) && <ModeFilter modes={['', ...modes]} chosen={mode} choose={choose} />}
          <MatchList key={mode} {...source} mode={mode} player={player} />
        </Panel>
      </div>
    </div>
  );
}

/** A chart for each mode in which a player is rated. */
function Ratings({ player }: { player: string }) {
  const data = useJson<PlayerRatings>(`players/${encodeURIComponent(player)}/ratings`);
  return (
    <div class="column">
      <Loaded data={data}>
        {({ ratings }) =>
          ratings.map((rating) => (
            <Panel
              key={`${rating.mode} ${rating.bots}`}
              title={`Rating ${rating.bots ? 'among bots ' : ''}in ${rating.mode}`}
            >
              <RatingChart {...rating} />
            </Panel>
          ))
        }
      </Loaded>
    </div>
  );
}

/** A better place is a taller bar. Points would not do, since modes score on different scales. */
function RecentForm({ recent }: { recent: RecentMatch[] }) {
  const wins = recent.filter(({ won }) => won).length;
  return (
    <Panel title="Recent form">
      <figure id="form">
        <ol>{recent.map((match) => <FormBar key={match.ended_at_ms} {...match} />).reverse()}</ol>
        <figcaption class="wrap">
          <b>
            {recent.length === 1
              ? `${wins ? 'Won' : 'Did not win'} the last match`
              : `Won ${wins} of the last ${recent.length}`}
          </b>
          <small>newest on the right</small>
        </figcaption>
      </figure>
    </Panel>
  );
}

function FormBar({ mode, ended_at_ms, points, rank, won }: RecentMatch) {
  const { outcome, symbol, place } = outcomeOf(rank, won);
  const title = `${outcome}: ${useModeTitle(mode)}, earned ${counted(points, 'point')}, ${ago(Date.now() - ended_at_ms)}`;
  return (
    <li class={won ? 'won' : ''} title={title} aria-label={title} style={{ '--place': place }}>
      <b aria-hidden="true">{symbol}</b>
    </li>
  );
}

const TotalsByMode = ({ totals }: { totals: ModeTotals[] }) => (
  <Panel title="By mode">
    <ul id="totals" class="lines">
      {[...totals]
        .sort((a, b) => b.matches - a.matches)
        .map(({ mode, matches, wins, save_rate, best_score }, index, sorted) => (
          <li key={mode}>
            {mode === DRAFT_ID ? <b>Players’ modes</b> : <ModeTitle mode={mode} as="b" />}
            <Figures
              kind="by-mode"
              of={{
                Matches: formatScore(matches),
                Wins: formatScore(wins),
                'Save rate': percent(save_rate),
                Best: best_score == null ? UNKNOWN : formatScore(best_score),
              }}
            />
            {describeBest(sorted[index]) && <small class="best-note">{describeBest(sorted[index])}</small>}
          </li>
        ))}
    </ul>
  </Panel>
);
