//! Texts that operators and players type.

use brickpong_protocol::{ErrorCode, Refusal, clean_text};

/// The most characters in a reason or a note.
pub(super) const REMARK_CHARS: usize = 200;
pub(super) const ANNOUNCEMENT_CHARS: usize = 280;

/// One line of plain text, which is empty if `typed` is absent. `field` names it in a refusal.
pub(super) fn line(field: &str, typed: Option<&str>, most_chars: usize) -> Result<String, Refusal> {
    let line = clean_text(typed.unwrap_or_default());
    if line.chars().count() > most_chars {
        return Err(bad(format!("`{field}` may have {most_chars} characters at most.")));
    }
    Ok(line)
}

pub(super) fn bad(cause: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, cause)
}
