//! Whatever happens in a tournament, all that is served of it tells one story.

use super::csv::Separator;
use super::view::TournamentView;
use brickpong_contest::Finish;
use brickpong_contest::tournament::{Format, Phase, Rules, Tournament};
use brickpong_protocol::contest::{
    self as wire, EntrantStatus, StandingsRow, TournamentFormat, TournamentPhase,
};
use brickpong_store::{NamedPlayer, SavedTournament, TournamentSetup};
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Event {
    Withdraw(usize),
    ComeBack(usize),
    Remove(usize),
    Ban(usize, bool),
    /// The first open table's match ends, with these places by seat. `None` is a no-show.
    Result([Option<u8>; 4]),
    Correct {
        rounds_back: usize,
        table: usize,
        places: [Option<u8>; 4],
    },
    PlayAgain(usize),
    EndBreak,
    EndNow,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let (index, places) = (|| 0..64usize, || prop::array::uniform4(prop::option::weighted(0.7, 1..=4u8)));
    let event = prop_oneof![
        4 => index().prop_map(Event::Withdraw),
        3 => index().prop_map(Event::ComeBack),
        1 => index().prop_map(Event::Remove),
        2 => (index(), any::<bool>()).prop_map(|(entrant, is_banned)| Event::Ban(entrant, is_banned)),
        24 => places().prop_map(Event::Result),
        6 => (0..2usize, index(), places())
            .prop_map(|(rounds_back, table, places)| Event::Correct { rounds_back, table, places }),
        3 => index().prop_map(Event::PlayAgain),
        10 => Just(Event::EndBreak),
        1 => Just(Event::EndNow),
    ];
    prop::collection::vec(event, 0..50)
}

struct Run {
    state: Tournament,
    /// Seats 0 and 2 play against seats 1 and 3.
    is_doubles: bool,
    now_ms: i64,
    matches: u32,
}

impl Run {
    /// An event that is refused changes nothing.
    fn apply(&mut self, event: Event) {
        let state = &mut self.state;
        let (entrants, newest) = (state.entrants().len(), state.rounds().len() - 1);
        match event {
            Event::Withdraw(entrant) => state.withdraw(entrant % entrants),
            Event::ComeBack(entrant) => _ = state.come_back(entrant % entrants),
            Event::Remove(entrant) => state.remove(entrant % entrants),
            Event::Ban(entrant, is_banned) => state.set_banned(entrant % entrants, is_banned),
            Event::Result(places) => {
                let finish = |seat: usize| {
                    let side = self.is_doubles.then_some(seat as u8 % 2);
                    let place = places[seat].and(places[side.map_or(seat, usize::from)].or(Some(2)));
                    let score = place.map_or(0, |place| 9 - i32::from(place));
                    Finish { place, score, came: place.is_some(), side, ..Finish::default() }
                };
                let open = state.awaited().next().map(|(id, table)| (id.to_owned(), table.players.len()));
                if let Some((id, people)) = open {
                    state.record(&id, (0..people).map(finish).collect());
                }
            }
            Event::Correct { rounds_back, table, places } => {
                let round = newest.saturating_sub(rounds_back);
                let tables = &state.rounds()[round].tables;
                let (table, people) = (table % tables.len(), tables[table % tables.len()].players.len());
                let places = places.map(|place| place.map(|place| place.min(people as u8)));
                _ = state.correct(round, table, &places[..people]);
            }
            Event::PlayAgain(table) => _ = state.replay(newest, table % state.rounds()[newest].tables.len()),
            Event::EndBreak => self.now_ms += 1000,
            Event::EndNow => state.cut_short(),
        }
        state.advance(self.now_ms);
        state.book(|_| {
            self.matches += 1;
            Some(self.matches.to_string())
        });
    }

    fn view(&self) -> TournamentView {
        let setup = TournamentSetup {
            code: "BCDFGH".parse().unwrap(),
            name: None,
            mode: String::new(),
            mode_contents: String::new(),
            no_show_seconds: 1,
            host_key_hash: Vec::new(),
            source: None,
            created_at_ms: 0,
        };
        let named = |number| NamedPlayer {
            player: [number as u8; 12].into(),
            name: format!("P{number}"),
            program: false,
        };
        let entrants = (0..self.state.entrants().len()).map(named).collect();
        TournamentView::of(
            SavedTournament { setup, revision: 1, state: self.state.clone(), entrants },
            Vec::new(),
            || 0,
        )
    }
}

fn assert_one_story(view: &TournamentView) {
    let whole = view.whole();
    for row in &whole.standings {
        let news = view.news(Some(row.player));
        assert!(whole.standings.starts_with(&news.leaders));
        assert_eq!(&news.you.unwrap().standing, row, "their card");
        assert_follows_from_the_tables(row, &whole);
    }
    for (separator, delimiter, mark) in [(Separator::Comma, b',', '.'), (Separator::Semicolon, b';', ',')] {
        let file = view.csv(separator);
        let number = |cell: &str| {
            assert!(cell.contains(mark), "{cell}");
            cell.replace(mark, ".").parse::<f64>().unwrap()
        };
        let mut reader = ::csv::ReaderBuilder::new().delimiter(delimiter).from_reader(&file[..]);
        let lines: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert_eq!(lines.len(), whole.standings.len());
        for (line, row) in lines.iter().zip(&whole.standings) {
            assert_eq!(
                (line[0].parse().ok(), &line[1], number(&line[2]), number(&line[3]), line[10].parse().ok()),
                (Some(row.rank), &*row.name, row.points, row.buchholz, row.podium)
            );
            assert_eq!(serde_json::json!(row.status), line[8]);
        }
    }
    assert_podium_is_the_top(&whole);
}

fn assert_follows_from_the_tables(row: &StandingsRow, whole: &wire::Tournament) {
    let results = whole.rounds.iter().flat_map(|round| &round.matches).flat_map(|table| &table.results);
    let own: Vec<_> = results.filter(|result| result.player == row.player).collect();
    let bye = if whole.summary.format == TournamentFormat::Swiss { whole.summary.table_size - 1 } else { 1 };
    let points = own.iter().map(|result| result.points).sum::<f64>() + f64::from(row.byes * u32::from(bye));
    assert_eq!(
        (row.points, row.played as usize),
        (points, own.iter().filter_map(|result| result.place).count())
    );
}

fn assert_podium_is_the_top(whole: &wire::Tournament) {
    let (rows, is_over) = (&whole.standings, whole.summary.phase == TournamentPhase::Finished);
    let may_stand = |row: &StandingsRow| is_over && row.played > 0 && row.status != EntrantStatus::Removed;
    let is_won = rows[0].podium == Some(1);
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(row.rank as usize, 1 + rows[..index].iter().filter(|ahead| ahead.rank < row.rank).count());
        assert_eq!(row.podium, (is_won && may_stand(row) && row.rank <= 3).then_some(row.rank), "{row:?}");
    }
    if whole.summary.format == TournamentFormat::Swiss {
        assert_eq!(is_won, rows.iter().any(may_stand));
        assert!(rows.windows(2).all(|pair| pair[0].rank < pair[1].rank));
    }
    let last = whole.rounds.last().filter(|round| round.rounds_to_follow == Some(0));
    for result in last.iter().flat_map(|round| &round.matches).flat_map(|table| &table.results) {
        let row = rows.iter().find(|row| row.player == result.player).unwrap();
        assert!(result.place.is_some() || row.podium != Some(1), "a forfeit won the final");
        assert!(
            !result.advances || !may_stand(row) || row.podium == Some(1),
            "a winner of the final has not won"
        );
    }
}

proptest! {
    #[test]
    fn the_standings_each_card_the_podium_and_the_csv_agree_whatever_happens(
        format in prop_oneof![Just(Format::Swiss), Just(Format::Knockout)],
        (table_size, is_doubles) in prop::sample::select(vec![(2, false), (3, false), (4, false), (4, true)]),
        lots in prop::collection::vec(any::<u32>(), 2..=10),
        events in events(),
    ) {
        let mut state = Tournament::new(Rules { format, table_size, rounds: None, break_seconds: 1 });
        lots.into_iter().for_each(|lot| _ = state.enter(lot).unwrap());
        state.start().unwrap();
        let mut run = Run { state, is_doubles, now_ms: 0, matches: 0 };
        let to_the_end = [Event::Result([1, 2, 3, 4].map(Some)), Event::EndBreak].into_iter().cycle().take(60);
        for event in [Event::EndBreak].into_iter().chain(events).chain(to_the_end) {
            let before = run.state.clone();
            run.apply(event);
            if run.state != before {
                assert_one_story(&run.view());
            }
        }
        prop_assert_eq!(run.state.phase(), Phase::Finished);
    }
}
