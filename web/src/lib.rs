//! brickpong's browser client, embedded for the server. `build.rs` says how `src/` becomes assets.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

#[cfg(test)]
mod strip;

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

    #[test]
    fn the_whole_client_fits_in_80_kb() {
        let total: usize = ASSETS.iter().map(|(_, asset)| asset.gzipped.len()).sum();
        println!("{total} bytes gzipped");
        assert!(total <= 80_000, "{total} bytes gzipped");
    }

    #[test]
    fn every_asset_is_found_and_unpacks_to_its_body() {
        for (path, _) in ASSETS {
            let asset = asset(path).unwrap();
            let mut unpacked = Vec::new();
            flate2::read::GzDecoder::new(asset.gzipped).read_to_end(&mut unpacked).unwrap();
            assert_eq!(unpacked, asset.body, "{path}");
            assert_eq!(asset.immutable, !path.is_empty(), "{path}");
        }
    }

    #[test]
    fn the_page_names_every_asset_by_a_relative_address() {
        for (path, _) in &ASSETS[1..] {
            assert!(page().contains(&format!("=\"{path}\"")), "{path}");
        }
    }

    #[test]
    fn nothing_else_is_served() {
        let (script, _) = ASSETS.iter().find(|(path, _)| path.ends_with("/main.js")).unwrap();
        for path in ["main.js", "app/0/main.js", "/", &script.replace("main.js", "lib.rs")] {
            assert!(asset(path).is_none(), "{path}");
        }
    }
}
