//! The pages of `docs/reference`.

use super::generated::assert_current;

pub(crate) fn assert_page(name: &str, title: &str, body: &str) {
    let notice = "<!-- Generated from the code: see ../testing.md#generated-files. -->";
    assert_current(
        &format!("docs/reference/{name}.md"),
        &format!("{notice}\n# {title}\n\n{}", body.trim_end()),
    );
}

/// In Markdown, and followed by an empty line.
pub(crate) fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let cell = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
    let row = |cells: [String; N]| format!("| {} |\n", cells.each_ref().map(cell).join(" | "));
    let rows: String = rows.into_iter().map(row).collect();
    format!("{}{}|\n{rows}\n", row(head.map(str::to_owned)), "|---".repeat(N))
}
