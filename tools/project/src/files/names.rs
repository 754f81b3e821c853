//! File names that every system can hold.

/// File systems allow 255 bytes. The rest is room for an extension and a number.
const LONGEST_STEM: usize = 200;
const LONGEST_NAME: usize = 255;

fn is_barred(letter: char) -> bool {
    // The replacement character stands for bytes that were not Unicode.
    letter.is_control() || "/\\:*?\"<>|\u{FFFD}".contains(letter)
}

fn is_device(name: &str) -> bool {
    warpkit_export::is_device_stem(name.split('.').next().unwrap_or_default().trim_end())
}

/// Why one part of a path cannot be a name on every system, if it cannot.
pub(crate) fn fault(name: &str) -> Option<&'static str> {
    if name.is_empty()
        || name.contains(is_barred)
        || name.starts_with('.')
        || name.ends_with(['.', ' '])
    {
        Some("leave out /\\:*?\"<>|, control characters, and a dot at either end")
    } else if is_device(name) {
        Some("on Windows it is a device")
    } else if name.len() > LONGEST_NAME {
        Some("it is longer than 255 bytes")
    } else {
        None
    }
}

/// One part of a path, changed as little as it takes for every system to hold it. Two names can
/// give the same result.
pub(crate) fn portable(part: &str) -> String {
    let mut name = part.replace(is_barred, "_");
    name.truncate(name.floor_char_boundary(LONGEST_STEM));
    if name.is_empty() || name.starts_with('.') || is_device(&name) {
        name.insert(0, '_');
    }
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_portable_and_a_portable_one_stays() {
        for name in ["", "..", "aux", "Com1 .txt", "a:b?", "end. ", "\u{1b}[2J", &"é".repeat(200)]
        {
            assert!(fault(name).is_some() && fault(&portable(name)).is_none(), "{name:?}");
        }
        assert_eq!(portable("wall 2.é"), "wall 2.é");
    }
}
