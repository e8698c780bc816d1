//! The console's token, which comes only from the environment.

use anyhow::{Context, ensure};
use brickpong_server::AdminToken;

const VARIABLE: &str = "BRICKPONG_ADMIN_TOKEN";

/// `None` if the variable is unset or empty. No error repeats its value.
pub(super) fn read(has_own_address: bool) -> anyhow::Result<Option<AdminToken>> {
    let text = std::env::var_os(VARIABLE).filter(|text| !text.is_empty());
    ensure!(
        text.is_some() || !has_own_address,
        "--admin-listen needs {VARIABLE}, without which there is no console"
    );
    text.map(|text| text.to_string_lossy().parse())
        .transpose()
        .with_context(|| format!("{VARIABLE} cannot be used"))
}
