//! A page for browsing a game's files, served on this computer only.
//!
//! The server draws every picture with warpkit's rasterizer, so the page shows exactly what
//! `warpkit render` gives. It only reads, and it reads nothing but the source.
//!
//! ```no_run
//! use warpkit_project::{Options, Source};
//!
//! let source = Source::open("Asheron's Call", Options::default())?;
//! warpkit_view::serve(&source, &warpkit_view::ServeOptions::default(), |address| println!("{address}"))?;
//! # Ok::<(), warpkit_project::Error>(())
//! ```

mod api;
#[doc(hidden)]
pub mod fuzzing;
mod guard;
mod http;
mod query;
mod reply;
mod workers;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result};
use warpkit_project::Source;
use warpkit_project::find::Index;

use crate::api::Api;

/// How the page is served.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ServeOptions {
    /// The port to listen on. With 0 the system chooses a free one.
    pub port: u16,
    /// Files of ids and names, which the search uses too.
    pub names: Vec<PathBuf>,
}

/// Serves the page until the process ends. `on_ready` gets the address to open.
///
/// It fails if a file of names cannot be read, or if the port cannot be opened.
pub fn serve(source: &Source, options: &ServeOptions, on_ready: impl FnOnce(&str)) -> Result<()> {
    let mut index = Index::new(source);
    for path in &options.names {
        index.add_names(path)?;
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).with_context(|| {
        format!("cannot listen on port {}. Choose another, or 0 for any free one", options.port)
    })?;
    let (api, address) = (Api::new(source, index), listener.local_addr()?);
    on_ready(&format!("http://{address}/"));
    std::thread::scope(|scope| http::run(listener, workers::start(scope, &api)?))
}
