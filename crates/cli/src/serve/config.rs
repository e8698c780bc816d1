//! The other two ways to give a flag: the environment, and a TOML file.

use crate::usage::one_line;
use anyhow::{Context, anyhow, bail};
use brickpong_sim::{read_text, with_lower_case_flags};
use clap::{ArgAction, Command};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use toml::{Spanned, Value};

const FORMAT_VERSION: i64 = 1;
const SYSTEM_CONFIG: &str = "/etc/brickpong/brickpong.toml";

/// The service's file, which every command reads unless it is given another. `None` if there is none, and an
/// error if this user may not read it.
pub(crate) fn system_config() -> anyhow::Result<Option<PathBuf>> {
    match std::fs::File::open(SYSTEM_CONFIG) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => bail!("cannot read {SYSTEM_CONFIG}: {cause}"),
        Ok(_) => Ok(Some(SYSTEM_CONFIG.into())),
    }
}

/// Makes each flag also `BRICKPONG_<NAME>`.
pub(crate) fn with_environment(serve: Command) -> Command {
    serve.mut_args(|flag| {
        let name = format!("BRICKPONG_{}", flag.get_id().as_str().to_uppercase());
        // Compose files and templates leave a variable empty to mean that it is not set.
        if std::env::var_os(&name).is_some_and(|value| value.is_empty()) {
            return flag;
        }
        // The database's URL may hold a password.
        flag.env(name).hide_env_values(true)
    })
}

/// Makes the file's values the flags' defaults.
pub(crate) fn with_config_file(serve: Command, file: &Path) -> anyhow::Result<Command> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let defaults =
        read(&bytes, &serve).map_err(|(line, cause)| anyhow!("{}:{line}: {cause}", file.display()))?;
    Ok(defaults
        .into_iter()
        .fold(serve, |serve, (id, values)| serve.mut_arg(id, |flag| flag.default_values(values))))
}

/// Each flag's id, with its values as they would be typed.
type Defaults = Vec<(String, Vec<String>)>;

/// The error is a line number and what is wrong there.
fn read(bytes: &[u8], serve: &Command) -> Result<Defaults, (usize, anyhow::Error)> {
    // Without their variables, so that only the file's value is judged.
    let flags = serve.clone().mut_args(|flag| flag.env(None)).no_binary_name(true);
    let text = with_lower_case_flags(&read_text(bytes).map_err(|error| (error.line, error.into()))?);
    let line = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    let table: std::collections::BTreeMap<Spanned<String>, Value> =
        toml::from_str(&text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            match error.message() {
                "duplicate key" => {
                    (line(span.start), anyhow!("{:?} is set twice", text.get(span).unwrap_or_default()))
                }
                message => (line(span.start), anyhow!("{message}")),
            }
        })?;
    let mut defaults = Defaults::new();
    for (key, value) in table {
        let id = key.get_ref().to_lowercase().replace('-', "_");
        let values = match id.as_str() {
            "version"
                if value.as_integer().or_else(|| value.as_str()?.parse().ok()) == Some(FORMAT_VERSION) =>
            {
                continue;
            }
            "version" => {
                Err(anyhow!("this brickpong reads settings of version {FORMAT_VERSION}, not {value}"))
            }
            _ if defaults.iter().any(|(earlier, _)| *earlier == id) => Err(anyhow!("{id:?} is set twice")),
            _ => flag_values(&flags, &id, value),
        };
        defaults.push((id, values.map_err(|cause| (line(key.span().start), cause))?));
    }
    Ok(defaults)
}

/// The value as it would be typed after the flag, if the flag would take it.
fn flag_values(flags: &Command, id: &str, value: Value) -> anyhow::Result<Vec<String>> {
    let known = || flags.get_arguments().filter(|flag| flag.get_id() != "config");
    let Some(flag) = known().find(|flag| flag.get_id() == id) else {
        let nearest = known()
            .map(|flag| flag.get_id().as_str())
            .min_by_key(|name| strsim::damerau_levenshtein(name, id));
        let hint = nearest.filter(|name| strsim::damerau_levenshtein(name, id) <= 3);
        bail!(
            "there is no setting {id:?}{}",
            hint.map_or(String::new(), |name| format!("; did you mean {name:?}?"))
        );
    };
    if !flag.get_action().takes_values() {
        return Ok(vec![value.as_bool().with_context(|| format!("{id} must be true or false"))?.to_string()]);
    }
    let values = match value {
        Value::Array(values) if matches!(flag.get_action(), ArgAction::Append) => values,
        value => vec![value],
    };
    let values = values.into_iter().map(|value| match value {
        Value::String(text) => Ok(text),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(anyhow!("{id} must be text or a number, not {}", other.type_str())),
    });
    let values: Vec<_> = values.collect::<Result<_, _>>()?;
    let typed = values.iter().map(|value| format!("--{}={value}", id.replace('_', "-")));
    flags.clone().try_get_matches_from(typed).map_err(|error| anyhow!("{}", one_line(&error)))?;
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl AsRef<[u8]>) -> Result<Defaults, (usize, anyhow::Error)> {
        super::read(bytes.as_ref(), &<crate::serve::Args as clap::Args>::augment_args(Command::new("serve")))
    }

    fn fault(text: &str) -> String {
        read(text).map(drop).map_err(|(line, cause)| format!("{line}: {cause}")).unwrap_err()
    }

    #[test]
    fn a_file_is_read_as_people_write_it() {
        let text = "\u{feff}version = 1\r\nPhysics-Hz = 60.0\r\nlan = true\r\nallow_origin = ['http://a.example', '*']";
        let expected = [
            ("physics_hz", vec!["60"]),
            ("allow_origin", vec!["http://a.example", "*"]),
            ("lan", vec!["true"]),
        ];
        assert_eq!(
            read(text).unwrap(),
            expected.map(|(id, values)| (id.to_owned(), values.into_iter().map(String::from).collect()))
        );
    }

    #[test]
    fn the_version_may_be_quoted_as_other_numbers_may() {
        assert_eq!(read("version = '1'\nmax_rooms = '3'").unwrap()[0].1, ["3"]);
    }

    #[test]
    fn a_file_may_have_any_encoding_that_a_mode_file_may() {
        let plain = "database = 'sqlite:été\u{a0}2.db'";
        for text in [plain.to_owned(), format!("\u{feff}{plain}"), format!("\u{feff}\u{feff}\u{feff}{plain}")]
        {
            let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
            for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(read(bytes).unwrap()[0].1, ["sqlite:été\u{a0}2.db"]);
            }
        }
        let (line, cause) = read(b"lan = true\n# caf\xe9").unwrap_err();
        assert_eq!(format!("{line}: {cause}"), "2: this is not UTF-8 text; save the file as UTF-8");
    }

    #[test]
    fn what_is_forgiven_in_a_mode_file_is_forgiven_here() {
        for text in [
            "max_rooms\u{a0}= 500\nlan = true",
            "\u{200b}max_rooms =\u{202f}'500'\u{a0}\n\u{feff}lan = true",
            "max_rooms = 500\rlan = TRUE\r\r\n\u{1a}",
            "```toml\nmax_rooms = 500\nlan = True\n```\n",
        ] {
            assert_eq!(read(text).unwrap(), read("max_rooms = 500\nlan = true").unwrap(), "{text:?}");
        }
        assert!(fault("```\rlan\u{a0}= true\rlam = true\r```").starts_with("3: there is no setting"));
    }

    #[test]
    fn a_fault_names_its_line_and_cause() {
        assert_eq!(
            fault("\nmax_room = 3"),
            r#"2: there is no setting "max_room"; did you mean "max_rooms"?"#
        );
        assert!(
            fault("physics_hz = 5")
                .starts_with("1: invalid value '5' for '--physics-hz <HZ>': 5 is not in 30..=480")
        );
        assert_eq!(fault("physics_hz = []"), "1: physics_hz must be text or a number, not array");
        assert_eq!(fault("version = 2"), "1: this brickpong reads settings of version 1, not 2");
        assert_eq!(fault("max-rooms = 1\nmax_rooms = 2"), r#"2: "max_rooms" is set twice"#);
        assert_eq!(fault("lan = true\nlan = false"), r#"2: "lan" is set twice"#);
        assert!(fault("lan = true\nlisten = ").starts_with("2: "));
    }
}
