//! The folder that is being built in, and what earlier builds left there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail, ensure};

use super::{Built, Manifest, Product};
use crate::files::output::Output;
use crate::files::output::{Staged, is_same_file, partial_path};
use crate::files::ownership::{Folder, Proof};
use crate::suite::config::Config;
use crate::suite::config::Neighbours;

pub(super) struct Destination {
    pub folder: Folder,
    /// The manifest as it was found.
    pub old: Manifest,
    /// The config, as products record it.
    pub maker: String,
    /// The earlier products of this config, and those of other configs that build here.
    own: Vec<Product>,
    pub others: Vec<Product>,
    /// By file, in lower case: the hashes that builds have given it.
    written: BTreeMap<String, BTreeSet<String>>,
    adopted: BTreeSet<String>,
    /// By file, in lower case: the spelling and the hash that an asset has asked for.
    claimed: Mutex<BTreeMap<String, (String, String)>>,
}

impl Destination {
    pub(super) fn open(config: &Config, root: &Path, output: Output) -> Result<Self> {
        let path = root.join(Manifest::FILE_NAME);
        let old = Manifest::load(&path)?;
        // A build that was killed among its renames left its whole manifest beside the old one.
        let unfinished = Manifest::load(&partial_path(&path)).unwrap_or_default();
        let neighbours = Neighbours::new(config, root, Config::output_folder);
        let has_asset = |config: &Config, name: &str| {
            config.stored.assets.iter().any(|asset| asset.name.0 == name)
        };
        let is_others = |product: &Product| match product.config.as_deref() {
            Some(maker) => neighbours.maker(Some(maker)).is_some(),
            None => {
                !has_asset(config, &product.name)
                    && neighbours.find(None, |other| has_asset(other, &product.name)).is_some()
            }
        };
        let (others, mut own): (Vec<_>, Vec<_>) = old.assets.iter().cloned().partition(is_others);
        own.extend(unfinished.assets.into_iter().filter(|product| !is_others(product)));
        let (mut written, mut adopted) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for product in own.iter().chain(&others) {
            written.entry(product.file.to_lowercase()).or_default().insert(product.sha256.clone());
            if product.adopted {
                adopted.insert(product.file.clone());
            }
        }
        let (folder, maker) = (Folder::new(root, output), config.seen_from(root));
        Ok(Self { folder, old, maker, own, others, written, adopted, claimed: Mutex::default() })
    }

    /// Writes a product's file beside its place, unless it has the right bytes already.
    pub(super) fn stage(&self, product: &mut Product, bytes: &[u8]) -> Result<Option<Staged>> {
        let (file, lower) = (&product.file, product.file.to_lowercase());
        ensure!(lower != Manifest::FILE_NAME, "{file} is the build's own. Choose another name");
        let hashes = self.written.get(&lower).cloned().unwrap_or_default();
        product.adopted = (hashes.is_empty() || self.adopted.contains(file))
            && crate::files::output::holds(&self.folder.path(file), bytes);
        let wanted = (file.clone(), product.sha256.clone());
        match self
            .claimed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(lower.clone(), wanted.clone())
        {
            None => {}
            Some(earlier) if earlier == wanted => return Ok(None),
            Some((earlier, _)) if earlier == *file => {
                bail!("another asset also gives a {file}, with other content. Rename one")
            }
            Some((earlier, _)) => bail!(
                "{file} and another asset's {earlier} would be one file on Windows. Rename one"
            ),
        }
        if let Some(other) = self
            .others
            .iter()
            .find(|other| other.file.to_lowercase() == lower && other.sha256 != product.sha256)
        {
            bail!(
                "{file} belongs to the asset {:?} of another config, {}. Rename one, or give each config its own `output`",
                other.name,
                other.config.as_deref().unwrap_or("which lies beside this one")
            );
        }
        self.folder.stage(file, Proof::Built(&hashes), bytes)
    }

    /// Removes the files that this config built and no longer wants.
    pub(super) fn remove_stale(&self, built: &mut Built) -> Result<()> {
        let wanted: BTreeMap<String, &str> = built
            .manifest
            .assets
            .iter()
            .map(|new| (new.file.to_lowercase(), new.file.as_str()))
            .collect();
        for file in self.own.iter().map(|old| &old.file).collect::<BTreeSet<_>>() {
            let (path, lower) = (self.folder.path(file), file.to_lowercase());
            // A name that changed only its letter case is the same file on some systems.
            let is_wanted = wanted
                .get(&lower)
                .is_some_and(|new| new == file || is_same_file(&self.folder.path(new), &path));
            if is_wanted || !path.exists() {
                continue;
            }
            if self.adopted.contains(file) {
                built.notes.push(format!(
                    "{} is stale, but was there before any build, so it stays",
                    path.display()
                ));
            } else if self.folder.remove(file, Proof::Built(&self.written[&lower]))? {
                built.removed.push(file.clone());
            } else {
                built.notes.push(format!(
                    "{} is stale, but was changed since it was built, so it stays",
                    path.display()
                ));
            }
        }
        Ok(())
    }
}
