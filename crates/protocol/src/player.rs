//! Who a player is: a secret key that the client makes, the public id that follows from it, and a name in any script.

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

const ID_BYTES: usize = 12;

/// 32 hexadecimal digits, in either case. It cannot be printed or stored, only turned into its id.
#[derive(Clone, Copy)]
pub struct PlayerKey([u8; 16]);

/// 24 hexadecimal digits. A key gives the same id on every server, and the id tells nothing of the key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerId([u8; ID_BYTES]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A player's key is 32 hexadecimal digits.")]
pub struct BadPlayerKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A player's id is 24 hexadecimal digits.")]
pub struct BadPlayerId;

impl PlayerKey {
    pub fn player_id(&self) -> PlayerId {
        let digest = Sha256::new().chain_update("brickpong player").chain_update(self.0).finalize();
        PlayerId(std::array::from_fn(|index| digest[index]))
    }
}

impl FromStr for PlayerKey {
    type Err = BadPlayerKey;

    fn from_str(text: &str) -> Result<PlayerKey, BadPlayerKey> {
        hex::FromHex::from_hex(text.trim()).map(PlayerKey).map_err(|_| BadPlayerKey)
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PlayerKey(..)")
    }
}

impl From<[u8; ID_BYTES]> for PlayerId {
    fn from(bytes: [u8; ID_BYTES]) -> PlayerId {
        PlayerId(bytes)
    }
}

impl From<PlayerId> for [u8; ID_BYTES] {
    fn from(id: PlayerId) -> [u8; ID_BYTES] {
        id.0
    }
}

impl FromStr for PlayerId {
    type Err = BadPlayerId;

    fn from_str(text: &str) -> Result<PlayerId, BadPlayerId> {
        hex::FromHex::from_hex(text.trim()).map(PlayerId).map_err(|_| BadPlayerId)
    }
}

impl TryFrom<String> for PlayerId {
    type Error = BadPlayerId;

    fn try_from(text: String) -> Result<PlayerId, BadPlayerId> {
        text.parse()
    }
}

impl From<PlayerId> for String {
    fn from(id: PlayerId) -> String {
        hex::encode(id.0)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The most characters of a name that are kept.
pub const MAX_NAME_CHARS: usize = 32;

/// Drops what could disturb the text around a name, folds white space, and cuts it to length.
/// `None` if nothing visible is left.
pub fn clean_name(typed: &str) -> Option<String> {
    let name: String = clean_text(typed).chars().take(MAX_NAME_CHARS).collect();
    name.chars().any(is_visible).then(|| name.trim_end().to_owned())
}

/// Makes one line of any text, as for a name, but of any length.
#[doc(hidden)]
pub fn clean_text(typed: &str) -> String {
    let harmless: String = typed.chars().filter(|&c| c.is_whitespace() || !is_disturbing(c)).collect();
    harmless.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Control characters, direction marks and overrides, and invisible fillers.
fn is_disturbing(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{3164}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}')
}

/// White space, and the symbols whose picture is empty: in Braille, music and hieroglyphs.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{2800}' | '\u{1d159}' | '\u{13441}' | '\u{13442}')
}

/// Joiners and marks are kept, as many scripts and emoji need them, but alone they show nothing.
fn is_visible(c: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    !is_blank(c)
        && !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        && !GeneralCategoryGroup::Mark.union(GeneralCategoryGroup::Format).contains(category)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored records hold ids, so this may never change.
    #[test]
    fn a_key_gives_one_id_however_it_is_typed() {
        for key in ["000102030405060708090a0b0c0d0e0f", " 000102030405060708090A0B0C0D0E0F\n"] {
            assert_eq!(key.parse::<PlayerKey>().unwrap().player_id().to_string(), "17d5501ffedb6a889eb8968f");
        }
    }

    #[test]
    fn what_is_not_32_hexadecimal_digits_is_no_key() {
        for key in
            ["", "0f", &"0".repeat(33), &"g".repeat(32), &format!("+{}", "0".repeat(31)), &"é".repeat(16)]
        {
            assert_eq!(key.parse::<PlayerKey>().err(), Some(BadPlayerKey), "{key}");
        }
    }

    #[test]
    fn any_script_and_any_markup_stay_as_typed() {
        for name in ["Zoë", "李雷", "می\u{200c}خواهم", "👩\u{200d}🚀", "<img src=x onerror=alert(1)>"]
        {
            assert_eq!(clean_name(name).as_deref(), Some(name));
        }
    }

    #[test]
    fn controls_and_overrides_go() {
        assert_eq!(clean_name(" A\u{202e}d\u{0}a\u{2066}\r\n\tL\u{1b} ").as_deref(), Some("Ada L"));
    }

    #[test]
    fn a_long_name_is_cut_between_characters() {
        assert_eq!(clean_name(&"é".repeat(100)), Some("é".repeat(MAX_NAME_CHARS)));
    }

    #[test]
    fn an_invisible_name_is_no_name() {
        assert_eq!(clean_name(" \u{200d}\u{202e}\u{3164} "), None);
        for blank in
            "\u{2800}\u{115f}\u{1160}\u{ffa0}\u{34f}\u{180e}\u{fe00}\u{e0041}\u{1d159}\u{301}".chars()
        {
            assert_eq!(clean_name(&blank.to_string().repeat(3)), None, "{blank:?}");
        }
        assert_eq!(clean_name("\u{2800}A\u{2800}\u{2800}B").as_deref(), Some("A B"));
    }
}
