//! A league as one page. It has no script and makes no request.

use super::report::{Report, Side, Standing};
use crate::simulate::percent;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(super) fn page(report: &Report) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { "brickpong league · " (report.mode) }
            style { (PreEscaped(include_str!("page.css"))) }
            main {
                h1 { "brickpong league" }
                p { (report.headline()) }
                (standings(report))
                p {
                    "A win is one point and a draw a half. The bar is the 95% interval: "
                    "where two bars overlap, more rounds could change the order."
                }
                (forfeits(report))
                h2 { "Head to head" }
                p { "The percentage of the points that each row took from each column." }
                (head_to_head(report))
                h2 { "Matches" }
                p {
                    "To watch a replay, run " code { "brickpong" } ", go to "
                    a href="http://127.0.0.1:8080/?replay" { "its replay page" }
                    " and choose the file, which is in the folder " code { "replays" } " beside this page."
                }
                @for standing in &report.table { (matches(report, standing)) }
            }
        }
    };
    page.into_string() + "\n"
}

fn standings(report: &Report) -> Markup {
    html! {
        div.card tabindex="0" { table {
            tr {
                th { "Rank" } th.name { "Entrant" } th { "Points" } th colspan="2" { "95% interval" }
                th { "Won" } th { "Drawn" } th { "Lost" } th { "Forfeits" }
            }
            @for standing in &report.table {
                @let [low, high] = standing.interval;
                tr {
                    td { (standing.rank) }
                    th.name scope="row" title=(standing.who) { bdi { (standing.name) } }
                    td { b { (percent(standing.share)) } }
                    td.bar { div {
                        span style={ "left:" (percent(low)) ";width:" (percent(high - low)) } {}
                        i style={ "left:" (percent(standing.share)) } {}
                    } }
                    td { (standing.interval_text()) }
                    td { (standing.wins) } td { (standing.draws) } td { (standing.losses) }
                    td.bad[standing.forfeits > 0] { (standing.forfeits) }
                }
            }
        } }
    }
}

fn forfeits(report: &Report) -> Markup {
    html! {
        @if report.first_forfeits().next().is_some() { h2 { "Forfeits" } }
        @for (standing, row, forfeit) in report.first_forfeits() {
            div.card.forfeit {
                b { bdi { (standing.name) } } " forfeited " (standing.forfeits) " of " (standing.matches) ". "
                "In match " (row.number) " it " (forfeit.cause)
                @if !forfeit.stderr.is_empty() { pre { (forfeit.stderr) } }
            }
        }
        @for unplayed in &report.unplayed {
            p.bad { "Match " (unplayed.number) " could not be played: " (unplayed.cause) }
        }
    }
}

fn head_to_head(report: &Report) -> Markup {
    html! {
        div.card tabindex="0" { table.grid {
            tr {
                th.name { "Entrant" }
                @for (number, rival) in (1..).zip(&report.table) { th title=(rival.name) { (number) } }
            }
            @for (number, standing) in (1..).zip(&report.table) {
                @let played = Vec::from_iter(report.matches_of(&standing.name));
                tr {
                    th.name scope="row" { (number) " " bdi { (standing.name) } }
                    @for rival in &report.table {
                        (share_cell(played.iter().filter(|(.., other)| other.name == rival.name).map(|(_, own, _)| *own)))
                    }
                }
            }
        } }
    }
}

fn share_cell<'a>(sides: impl Iterator<Item = &'a Side>) -> Markup {
    let points = Vec::from_iter(sides.map(|side| side.points));
    if points.is_empty() {
        return html! { td {} };
    }
    let share = points.iter().sum::<f64>() / points.len() as f64;
    html! { td style={ "--share:" (format!("{share:.2}")) } { (format!("{:.0}", share * 100.0)) } }
}

fn matches(report: &Report, standing: &Standing) -> Markup {
    html! {
        details.card {
            summary { bdi { (standing.name) } }
            table {
                tr { th.name { "Against" } th { "Score" } th { "Seed" } th { "Replay" } th.name { "Result" } }
                @for (row, own, rival) in report.matches_of(&standing.name) {
                    tr {
                        td.name { bdi { (rival.name) } }
                        td { (own.score) " : " (rival.score) }
                        td { (row.seed) }
                        td { @if let Some(file) = &row.replay { a href=(file) download { (file.trim_start_matches("replays/")) } } }
                        td.name.bad[own.forfeit.is_some()] { (result(own, rival)) }
                    }
                }
            }
        }
    }
}

fn result(own: &Side, rival: &Side) -> String {
    match (&own.forfeit, &rival.forfeit) {
        (Some(forfeit), _) => format!("Forfeit: it {}", forfeit.cause),
        (None, Some(_)) => "Won by forfeit".to_owned(),
        _ if own.points == rival.points => "Drawn".to_owned(),
        _ if own.points > rival.points => "Won".to_owned(),
        _ => "Lost".to_owned(),
    }
}
