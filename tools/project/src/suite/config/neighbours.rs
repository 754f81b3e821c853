//! Other configs that keep their files in the same folder as this one.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use warpkit_import::walk::walk;

use super::Config;
use crate::files::output::{plain, resolved};

/// Tells which other config a golden or a built file belongs to.
pub(crate) struct Neighbours<'a> {
    config: &'a Config,
    /// Gives the folder that a config keeps this kind of file in.
    folder_of: fn(&Config) -> PathBuf,
    folder: PathBuf,
    /// The TOML files beside the config.
    siblings: OnceCell<Vec<PathBuf>>,
    loaded: RefCell<BTreeMap<PathBuf, Option<Rc<Config>>>>,
}

impl<'a> Neighbours<'a> {
    pub(crate) fn new(
        config: &'a Config,
        folder: &Path,
        folder_of: fn(&Config) -> PathBuf,
    ) -> Self {
        Self {
            config,
            folder_of,
            folder: resolved(folder),
            siblings: OnceCell::new(),
            loaded: RefCell::default(),
        }
    }

    /// The config that a file records as its maker, if that is still there and is not this one.
    pub(crate) fn maker(&self, recorded: Option<&str>) -> Option<PathBuf> {
        let path = resolved(&self.folder.join(recorded?));
        (path.is_file() && path != resolved(&self.config.path)).then(|| plain(&path).into())
    }

    /// The file's maker, or a config beside this one, that uses the folder and passes the test. A
    /// maker that cannot be read is taken to pass it.
    pub(crate) fn find(
        &self,
        recorded: Option<&str>,
        test: impl Fn(&Config) -> bool,
    ) -> Option<PathBuf> {
        let maker =
            self.maker(recorded).filter(|path| self.load(path).is_none_or(|other| test(&other)));
        maker.or_else(|| {
            let passes = |other: Rc<Config>| {
                resolved(&(self.folder_of)(&other)) == self.folder && test(&other)
            };
            self.siblings()
                .iter()
                .find(|path| self.load(path).is_some_and(passes))
                .map(|path| plain(path).into())
        })
    }

    fn siblings(&self) -> &[PathBuf] {
        self.siblings.get_or_init(|| {
            let own = resolved(&self.config.path);
            let mut files = walk(own.parent().unwrap_or(&own), 0).files;
            files.retain(|path| {
                path.extension().is_some_and(|it| it == "toml") && resolved(path) != own
            });
            files
        })
    }

    fn load(&self, path: &Path) -> Option<Rc<Config>> {
        let mut loaded = self.loaded.borrow_mut();
        loaded.entry(path.into()).or_insert_with(|| Config::load(path).ok().map(Rc::new)).clone()
    }
}

impl Config {
    /// The way from a folder to this config, as files in that folder record it.
    pub(crate) fn seen_from(&self, folder: &Path) -> String {
        let own = resolved(&self.path);
        let way = pathdiff::diff_paths(&own, resolved(folder)).filter(|way| way.is_relative());
        let way = way.unwrap_or_else(|| own.file_name().unwrap_or_default().into());
        way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
