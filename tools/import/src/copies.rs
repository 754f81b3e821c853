//! Recognises the names that people and file managers give to backups.

/// Whether the name of a file or a folder has a word like "backup", or ends like "name (2)".
pub(crate) fn is_marked_as_copy(name: &str) -> bool {
    const WORDS: [&str; 10] =
        ["bak", "backup", "backups", "copy", "copies", "kopie", "old", "orig", "original", "saved"];
    let name = name.to_lowercase();
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let is_numbered = stem.contains(" (") && stem.ends_with(')');
    is_numbered || name.split(|letter: char| !letter.is_alphabetic()).any(|it| WORDS.contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_mark_a_copy() {
        for name in ["Backup2", "TEX.old", "DAY - Copy", "BTFX (1).BMF", "client_portal.dat.bak"] {
            assert!(is_marked_as_copy(name), "{name}");
        }
        for name in ["GOLD", "VIDEO", "bakery.bgf", "client_portal.dat"] {
            assert!(!is_marked_as_copy(name), "{name}");
        }
    }
}
