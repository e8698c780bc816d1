//! Shrinks a source file. It knows lines, not languages, so ESLint forbids the one thing that it would spoil:
//! a string of several lines.

/// Drops indentation, blank lines, and comments that have their lines to themselves.
pub(crate) fn strip(source: &str) -> String {
    let mut kept = String::new();
    let mut in_comment = false;
    for mut line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            let after = line.split_once("*/").map(|(_, after)| after.trim_start());
            in_comment = after.is_none();
            line = after.unwrap_or_default();
        }
        if !line.is_empty() && !line.starts_with("//") {
            kept.push_str(line);
            kept.push('\n');
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn comments_on_their_own_lines_go() {
        assert_eq!(strip("// a\r\n\n/**\n * b\n */\n  let c = 1\n    * 2;\n/* d */\n"), "let c = 1\n* 2;\n");
    }

    #[test]
    fn code_beside_a_comment_stays() {
        assert_eq!(
            strip("  /** @type {A} */ (a).b();\nf('http://c'); // d"),
            "(a).b();\nf('http://c'); // d\n"
        );
    }
}
