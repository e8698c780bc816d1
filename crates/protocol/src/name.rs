//! Players' names: plain text in any script.

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};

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
