//! `docs/reference/commands.md` is what `--help` says.

#[path = "../../protocol/tests/generated/mod.rs"]
mod generated;
#[path = "../../protocol/tests/generated/reference.rs"]
mod page;

use clap::{Arg, Command, CommandFactory};
use page::{assert_page, table};

const INTRO: &str = "`brickpong COMMAND --help` prints the same. A time is written as `500ms`, `30s` or `2m`. Each flag of \
                     `serve` is also\n[an environment variable and a key of the config file](../operations.md#settings).\n\n";

#[test]
fn the_page_of_commands_is_current() {
    let sections: String = crate::Cli::command().get_subcommands().map(section).collect();
    assert_page("commands", "Commands and flags", &format!("{INTRO}{sections}"));
}

fn section(command: &Command) -> String {
    let mut text = format!("## {}\n\n{}.\n\n", command.get_name(), command.get_about().unwrap());
    let mut command = command.clone().disable_help_flag(true);
    command.build();
    let flags: Vec<_> = command.get_arguments().filter(|flag| !flag.is_hide_set()).collect();
    let mut headings = Vec::new();
    for heading in flags.iter().map(|flag| flag.get_help_heading()) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    headings.sort_by_key(Option::is_some);
    for heading in headings {
        text.extend(heading.map(|heading| format!("### {heading}\n\n")));
        let rows = flags.iter().filter(|flag| flag.get_help_heading() == heading).map(|flag| row(flag));
        text += &table(["flag", "default", "meaning"], rows);
    }
    text
}

fn row(flag: &Arg) -> [String; 3] {
    let help = flag.get_long_help().or(flag.get_help()).unwrap_or_else(|| panic!("{flag} has no help"));
    let sentences = |paragraph: &str| format!("{}. ", paragraph.trim_end_matches('.'));
    let mut meaning: String = help.to_string().split("\n\n").map(sentences).collect();
    let mut default = String::new();
    if flag.get_action().takes_values() {
        default.extend(flag.get_default_values().iter().map(|value| value.to_string_lossy()));
        let choices: Vec<_> =
            flag.get_possible_values().iter().map(|choice| format!("`{}`", choice.get_name())).collect();
        meaning.extend((!choices.is_empty()).then(|| format!("One of {}.", choices.join(", "))));
    }
    // A default that is no plain value is told in the help.
    if let Some((before, rest)) = meaning.split_once(" [default: ") {
        let (told, after) = rest.split_once(']').unwrap();
        (default, meaning) = (told.to_owned(), format!("{before}{after}"));
    }
    [format!("`{}`", flag.to_string().replace(['<', '>'], "")), default, meaning]
}
