//! Lists the page's files, so that the binary embeds all of them.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/page");
    let mut rows = Vec::new();
    for entry in fs::read_dir("src/page")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => continue,
        };
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/src/page/", {name:?})"#);
        rows.push(format!("({name:?}, {media_type:?}, include_bytes!({path}))"));
    }
    rows.sort();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("page.rs"), format!("&[{}]", rows.join(",\n")))
}
