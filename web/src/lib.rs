//! brickpong's browser client, embedded for the server. `build/main.rs` says how `src/` becomes assets.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

/// One file of the client.
#[derive(Debug)]
pub struct Asset {
    pub content_type: &'static str,
    /// With its quotes, as the header has it.
    pub etag: &'static str,
    pub body: &'static [u8],
    pub gzipped: &'static [u8],
    /// The path changes whenever the body does, so the file may be cached for ever.
    pub immutable: bool,
}

/// The header's value for every asset. It allows the page's inline script and style sheet by their hashes.
pub const CONTENT_SECURITY_POLICY: &str = include_str!(concat!(env!("OUT_DIR"), "/policy.txt"));

/// The operator's console: one page that needs no other file. [`asset`] does not give it.
pub static CONSOLE: Asset = include!(concat!(env!("OUT_DIR"), "/console.rs"));

/// As [`CONTENT_SECURITY_POLICY`], for [`CONSOLE`].
pub const CONSOLE_SECURITY_POLICY: &str = include_str!(concat!(env!("OUT_DIR"), "/console-policy.txt"));

/// In order of path.
static ASSETS: &[(&str, Asset)] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// The file at this path, given without its leading slash. `""` is the page.
pub fn asset(path: &str) -> Option<&'static Asset> {
    ASSETS.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| &ASSETS[index].1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    fn page() -> &'static str {
        str::from_utf8(asset("").unwrap().body).unwrap()
    }

    fn chunks() -> impl Iterator<Item = &'static str> {
        ASSETS.iter().map(|(path, _)| *path).filter(|path| path.starts_with("chunks/"))
    }

    /// The browser test of loading shows that they need no chunk.
    #[test]
    fn the_front_page_and_a_match_fit_in_80_kb() {
        for (path, asset) in ASSETS {
            println!("{:6} bytes gzipped: /{path}", asset.gzipped.len());
        }
        let eager = ASSETS.iter().filter(|(path, _)| !path.starts_with("chunks/"));
        let total: usize = eager.map(|(_, asset)| asset.gzipped.len()).sum();
        assert!(total <= 80_000, "{total} bytes gzipped");
    }

    #[test]
    fn every_asset_is_found_and_unpacks_to_its_body() {
        for (path, _) in ASSETS {
            let asset = asset(path).unwrap();
            let mut unpacked = Vec::new();
            flate2::read::GzDecoder::new(asset.gzipped).read_to_end(&mut unpacked).unwrap();
            assert_eq!(unpacked, asset.body, "{path}");
            assert_eq!(asset.immutable, path.contains(asset.etag.trim_matches('"')), "{path}");
        }
    }

    #[test]
    fn the_page_names_every_chunk_by_a_relative_url() {
        assert!(chunks().count() > 0);
        for path in chunks() {
            assert!(page().contains(&format!("\"{path}\"")), "{path}");
        }
    }

    #[test]
    fn players_download_no_part_of_the_console() {
        let has_console = |asset: &Asset| str::from_utf8(asset.body).unwrap().contains("$.define(\"admin/");
        assert!(has_console(&CONSOLE));
        for (path, asset) in ASSETS {
            assert!(!has_console(asset), "{path}");
        }
    }

    #[test]
    fn nothing_else_is_served() {
        for path in
            ["main.js", "index.html", "lib.rs", "/", "chunks/", "chunks/replay-screen.000000000000.js"]
        {
            assert!(asset(path).is_none(), "{path}");
        }
    }
}
