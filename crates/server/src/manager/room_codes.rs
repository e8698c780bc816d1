//! Drawing codes, and those that are not given out.

use brickpong_protocol::RoomCode;

/// Swear words and slurs as they read without vowels, in the letters that codes have.
const RUDE: &[&str] = &[
    "BLLCK", "BLWJB", "BSTRD", "BTCH", "CCK", "CHK", "CLT", "CMSHT", "DCK", "DLD", "DMB", "FCK", "FGG",
    "FGT", "FKD", "FKK", "FKR", "FVCK", "FVK", "FXCK", "HTLR", "JZZ", "KKK", "MLF", "PHCK", "PHK", "PRCK",
    "PSS", "RPST", "RTRD", "SCK", "SHT", "SLT", "SPZ", "STF", "SXX", "TTS", "TWT", "WHR", "WTF", "XXX",
];

pub(crate) fn random_code() -> RoomCode {
    loop {
        let code = RoomCode::from_entropy(rand::random());
        if !is_rude(code) {
            return code;
        }
    }
}

fn is_rude(code: RoomCode) -> bool {
    RUDE.iter().any(|word| code.as_str().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rude_word_is_found_anywhere_and_costs_few_codes() {
        for code in ["FCKBBB", "BSHTBB", "BBBKKK"] {
            assert!(is_rude(code.parse().unwrap()), "{code}");
        }
        let rude = (0..20_000).filter(|number| is_rude(RoomCode::from_entropy(number * 2_351))).count();
        assert!((1..600).contains(&rude), "{rude} in 20,000");
    }
}
