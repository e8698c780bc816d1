//! Puts the script, the style sheet and the icon into the page, and writes the policy that allows just those.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

pub(crate) struct Page {
    pub(crate) html: String,
    pub(crate) content_security_policy: String,
}

impl Page {
    pub(crate) fn new(template: &str, icon: &str, style: &str, script: &str) -> Result<Page> {
        for markup in ["</script", "</style", "<!--"] {
            let is_present = [style, script].iter().any(|text| text.to_lowercase().contains(markup));
            ensure!(!is_present, "`{markup}` in a script or a sheet would break the page around it");
        }
        let (head, rest) = template.split_once("</head>").context("a page has no </head>")?;
        let icon = BASE64_STANDARD.encode(icon);
        let html = format!(
            "{head}<link rel=\"icon\" href=\"data:image/svg+xml;base64,{icon}\">\n<style>{style}</style>\n\
             <script type=\"module\">{script}</script>\n</head>{rest}"
        );
        // 'self' is for the chunks.
        let content_security_policy = format!(
            "default-src 'none'; script-src 'self' {}; style-src {}; connect-src 'self'; manifest-src 'self'; \
             img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            hash_source(script),
            hash_source(style)
        );
        Ok(Page { html, content_security_policy })
    }
}

fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

#[cfg(test)]
mod tests {
    use super::Page;

    #[test]
    fn text_that_would_end_its_element_is_refused() {
        assert!(Page::new("</head>", "", "", "f('</p>')").is_ok());
        assert!(Page::new("</head>", "", "", "f('</SCRIPT>')").is_err());
    }
}
