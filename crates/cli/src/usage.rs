//! Telling of a bad flag.

/// clap's cause and hint, without the paragraphs of usage that follow them.
pub(crate) fn one_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let told = text.split("\n\n").filter(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let parts: Vec<_> = told.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    parts.join("; ").trim_start_matches("error: ").to_owned()
}
