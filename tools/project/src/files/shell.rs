//! Words as they can be pasted into a shell: a POSIX one, or PowerShell on Windows.

use std::ffi::OsStr;
use std::path::Path;

/// A path that cannot be taken for a flag.
pub(crate) fn path(path: &Path) -> String {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return word(Path::new(".").join(path));
    }
    word(path)
}

pub(crate) fn word(text: impl AsRef<OsStr>) -> String {
    let (text, separator) = (text.as_ref(), std::path::MAIN_SEPARATOR);
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || letter == separator || "/._-:=+".contains(letter)
    };
    match text.to_str() {
        Some(plain) if !plain.is_empty() && plain.chars().all(is_plain) => plain.into(),
        _ if cfg!(windows) => powershell_quoted(&text.to_string_lossy()),
        _ => posix_quoted(text.as_encoded_bytes()),
    }
}

/// PowerShell also takes curly quotes for the end of a string, as in a folder named Asheron’s Call.
fn powershell_quoted(text: &str) -> String {
    let mut quoted = String::from("'");
    for letter in text.chars() {
        let is_quote = matches!(letter, '\'' | '\u{2018}'..='\u{201B}');
        quoted.extend(std::iter::repeat_n(letter, if is_quote { 2 } else { 1 }));
    }
    quoted + "'"
}

/// Bytes that a terminal cannot show are spelt out for `printf`.
fn posix_quoted(bytes: &[u8]) -> String {
    let spelt = |bytes: &[u8]| match bytes {
        // A command's output loses a newline at its end, so that one needs the newer syntax.
        b"\n" => r"'$'\n''".to_owned(),
        _ => format!(
            "'\"$(printf '{}')\"'",
            bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>()
        ),
    };
    let mut quoted = String::from("'");
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' => quoted += r"'\''",
                _ if letter.is_control() => quoted += &spelt(letter.to_string().as_bytes()),
                _ => quoted.push(letter),
            }
        }
        if !chunk.invalid().is_empty() {
            quoted += &spelt(chunk.invalid());
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    #[test]
    fn powershell_gets_every_kind_of_single_quote_doubled() {
        assert_eq!(super::powershell_quoted("a's b’s $c `d"), "'a''s b’’s $c `d'");
    }
}
