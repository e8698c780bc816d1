//! What a result does to a rating.

use brickpong_contest::ranked::Conduct::{GaveUp, NoShow, Placed, WalkedOut};
use brickpong_contest::ranked::{
    Change, Conduct, Contender, Meeting, Rated, Rating, Standing, rate, refunds,
};
use brickpong_protocol::PlayerId;

fn id(number: u8) -> PlayerId {
    [number; 12].into()
}

/// A newcomer, at an address of their own.
fn person(number: u8, conduct: Conduct) -> Contender<'static> {
    let (standing, is_later_key, strikes) = Default::default();
    let source = Some(number.into());
    Contender { player: id(number), source, conduct, standing, meetings: &[], is_later_key, strikes }
}

fn met(number: u8, source: u16, lead: i64) -> Meeting {
    Meeting { opponent: id(number), source: Some(source), is_stranger: true, lead }
}

fn after(matches: u32, has_rank: bool) -> Standing {
    let rating = Rating { value: 1600.0, uncertainty: 300.0, matches };
    Standing { shown: rating, proven: rating, has_rank }
}

fn rated<const N: usize>(table: [Contender; N]) -> [Rated; N] {
    Vec::from_iter(rate(&table).into_iter().flatten()).try_into().unwrap()
}

#[test]
fn ratings_follow_the_places_and_grow_surer() {
    let table = [person(1, Placed(1)), person(2, Placed(2)), person(3, Placed(2)), person(4, GaveUp)];
    let standings = rated(table).map(|each| each.standing);
    let values = standings.map(|each| each.shown.value);
    assert!(
        values[0] > 1500.0 && values[1..3] == [1500.0; 2] && values[0] + values[3] == 3000.0,
        "{values:?}"
    );
    for Standing { shown, proven, has_rank } in standings {
        assert!(shown == proven && shown.uncertainty < 500.0 && shown.matches == 1 && !has_rank);
    }
}

#[test]
fn two_forfeits_tell_nothing_of_each_other() {
    let both = rated([person(1, GaveUp), person(2, WalkedOut)]);
    assert_eq!(both.map(|each| each.standing), [Standing::default(); 2]);
}

#[test]
fn a_walkover_costs_the_leaver_and_pays_nobody() {
    let [stayed, left] = rated([person(1, Placed(1)), person(2, WalkedOut)]);
    assert!(stayed.standing == Standing::default() && stayed.is_walkover && stayed.meetings.is_empty());
    let [_, beaten] = rated([person(1, Placed(1)), person(2, Placed(2))]);
    let fined = Rating { value: beaten.standing.proven.value, ..Rating::default() };
    assert_eq!((left.standing.proven, left.standing.shown.value), (fined, fined.value));
}

#[test]
fn a_no_show_is_excused_unless_their_address_has_a_strike() {
    let absent = |strikes| Contender { standing: after(20, true), strikes, ..person(2, NoShow) };
    assert_eq!(rate(&[person(1, Placed(1)), absent(0)]), [None, None]);
    let [stayed, absent] = rated([person(1, Placed(1)), absent(1)]);
    assert!(stayed.standing == Standing::default() && absent.standing.shown.value < 1600.0);
}

#[test]
fn a_match_within_an_address_moves_only_a_rating_that_has_no_rank() {
    let classmate =
        |number, standing, place| Contender { source: Some(7), standing, ..person(number, place) };
    let [new, ranked] =
        rated([classmate(1, after(9, false), Placed(1)), classmate(2, after(20, true), Placed(2))]);
    assert!(new.standing.shown.value > 1600.0 && new.is_shared_address && !new.standing.has_rank);
    assert_eq!((new.standing.proven, ranked.standing), (after(9, false).proven, after(20, true)));
}

#[test]
fn two_of_one_address_cannot_gang_up_on_the_others_at_a_table() {
    let ally = Contender { source: Some(1), ..person(2, Placed(2)) };
    let [first, _, third, _] =
        rated([person(1, Placed(1)), ally, person(3, Placed(3)), person(4, Placed(4))]);
    let [alone, _] = rated([person(3, Placed(1)), person(4, Placed(2))]);
    assert_eq!((first.standing.proven, third.standing.proven), (Rating::default(), alone.standing.proven));
}

#[test]
fn a_rank_needs_ten_proven_matches_and_three_other_addresses_and_shows_the_proven_rating() {
    let standing = |matches, meetings: &[Meeting]| {
        let pumped = Rating { value: 2400.0, ..after(50, false).shown };
        let standing = Standing { shown: pumped, ..after(matches, false) };
        let [own, _] =
            rated([Contender { standing, meetings, ..person(1, Placed(1)) }, person(2, Placed(2))]);
        own.standing
    };
    let (two_addresses, one_address) = ([met(3, 3, 1), met(4, 4, 1)], [met(3, 3, 1), met(4, 3, 1)]);
    assert!(!standing(8, &two_addresses).has_rank && !standing(9, &one_address).has_rank);
    let Standing { shown, proven, has_rank } = standing(9, &two_addresses);
    assert!(has_rank && shown == Rating { matches: 51, ..proven } && shown.value < 1700.0);
}

#[test]
fn a_high_rating_needs_twenty_matches() {
    let has_rank = [18, 19].map(|matches| {
        let high = Rating { value: 1900.0, uncertainty: 300.0, matches };
        let standing = Standing { shown: high, proven: high, has_rank: false };
        let meetings = &[met(3, 3, 1), met(4, 4, 1)];
        let [own, _] =
            rated([Contender { standing, meetings, ..person(1, Placed(1)) }, person(2, Placed(2))]);
        own.standing.has_rank
    });
    assert_eq!(has_rank, [false, true]);
}

#[test]
fn a_lead_of_four_over_a_key_or_its_address_ends_the_count_whoever_wins() {
    let counts = |meetings: &[Meeting], place| {
        let [own, _] =
            rated([Contender { meetings, ..person(1, Placed(place)) }, person(2, Placed(3 - place))]);
        assert_eq!(own.is_repeat, own.standing == Standing::default());
        !own.is_repeat
    };
    for place in [1, 2] {
        assert!(counts(&[met(2, 2, 3), met(3, 3, 9)], place));
        for meetings in [&[met(2, 2, 4)][..], &[met(2, 9, -4)], &[met(8, 2, 2), met(9, 2, 2)]] {
            assert!(!counts(meetings, place), "{meetings:?}");
        }
    }
}

#[test]
fn what_one_key_has_lost_another_of_its_address_cannot_win_back() {
    let fed = Contender { meetings: &[met(9, 1, 1)], ..person(2, Placed(2)) };
    let [own, fed] = rated([person(1, Placed(1)), fed]);
    assert!(own.standing.proven == Rating::default() && fed.standing.proven.value < 1500.0);
}

#[test]
fn the_later_keys_of_an_address_move_less() {
    let gains = [false, true].map(|is_later_key| {
        let [own, _] = rated([Contender { is_later_key, ..person(1, Placed(1)) }, person(2, Placed(2))]);
        assert_eq!(own.standing.shown, own.standing.proven);
        own.standing.shown.value.round() - 1500.0
    });
    assert_eq!(gains, [164.0, 50.0]);
}

#[test]
fn a_refund_is_what_was_lost_to_the_cheat_less_what_was_won_back() {
    let table = |rows: &[(u8, f64)]| {
        Vec::from_iter((1..).zip(rows).map(|(order, &(number, gain))| Change {
            player: id(number),
            order,
            gain,
        }))
    };
    let matches = [
        table(&[(9, 50.0), (1, -50.0)]),
        table(&[(1, 20.0), (9, -20.0)]),
        table(&[(2, 40.0), (9, 0.0), (3, -60.0)]),
    ];
    assert_eq!(Vec::from_iter(refunds(id(9), &matches)), [(id(1), 30.0), (id(3), 30.0)]);
}
