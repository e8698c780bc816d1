//! A tournament's standings, for a spreadsheet.

use brickpong_protocol::contest::StandingsRow;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde::Deserialize;

const HEADER: [&str; 12] = [
    "rank", "name", "points", "buchholz", "score", "played", "wins", "byes", "status", "player", "podium",
    "bot",
];
/// Without it, Excel takes the file for a local encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Separator {
    #[default]
    Comma,
    /// What a spreadsheet expects where the decimal mark is a comma. It would read 1.5 as a date there.
    Semicolon,
}

pub(super) fn write(standings: &[StandingsRow], separator: Separator) -> Vec<u8> {
    let (delimiter, decimal_mark) = match separator {
        Separator::Comma => (b',', "."),
        Separator::Semicolon => (b';', ","),
    };
    // Quoted, so that a program which splits at semicolons or spaces too keeps a name in one cell.
    let mut builder = WriterBuilder::new();
    let mut writer = builder
        .delimiter(delimiter)
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(HEADER).expect("it writes to memory");
    for row in standings {
        let StandingsRow { rank, score, played, wins, byes, status, player, podium, program, .. } = *row;
        let [points, buchholz] =
            [row.points, row.buchholz].map(|sum| format!("{sum:?}").replace('.', decimal_mark));
        let record = (
            rank,
            as_text(&row.name),
            points,
            buchholz,
            score,
            played,
            wins,
            byes,
            status,
            player,
            podium,
            program,
        );
        writer.serialize(record).expect("a row is plain data");
    }
    writer.into_inner().expect("it writes to memory")
}

/// A spreadsheet runs a cell that starts like a formula, and makes a number or a date of what it can. An apostrophe
/// in front prevents both. Names that start with a letter need none.
fn as_text(name: &str) -> String {
    let could_compute = name.starts_with(|first: char| {
        first.is_numeric() || first.is_ascii_punctuation() || "＝＋－＠".contains(first)
    });
    if could_compute { format!("'{name}") } else { name.to_owned() }
}
