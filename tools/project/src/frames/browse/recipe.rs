//! One picture of one asset, and the command line and the golden case that give the same picture.

use warpkit_import::Source;

use crate::assets::{Conversion, Surroundings};
use crate::files::shell;
use crate::frames::case_text;
use crate::frames::render::Size;

/// All that a picture depends on, apart from the source.
#[derive(Debug, Clone, Default)]
pub struct View {
    /// The asset's name.
    pub asset: String,
    /// The picture's size. Without one, it has the asset's own size or the usual one.
    pub size: Option<Size>,
    /// The samples along each axis of a pixel, if there is more than one.
    pub samples: Option<u32>,
    /// The world, the clips and the clothes.
    pub surroundings: Surroundings,
    /// Values for the parameters.
    pub set: Vec<(String, String)>,
}

impl View {
    /// Returns the command that draws this picture, as it can be pasted into a shell.
    pub fn command(&self, source: &Source) -> String {
        self.command_line(source, "render", "view.png")
    }

    /// Returns the command that exports the asset, for a view that chooses nothing else.
    pub fn extract_command(&self, source: &Source) -> String {
        self.command_line(source, "extract", "assets")
    }

    fn command_line(&self, source: &Source, verb: &str, output: &str) -> String {
        let Surroundings { world, clips, wear, palette, .. } = &self.surroundings;
        let mut flags: Vec<(String, String)> = Vec::new();
        for (key, value) in case_text::source_options(source.options()) {
            flags.push((
                key.replace('_', "-"),
                value.as_str().map_or(value.to_string(), Into::into),
            ));
        }
        let mut add = |flag: &str, values: Vec<String>| {
            flags.extend(values.into_iter().map(|value| (flag.to_owned(), value)));
        };
        add("size", self.size.iter().map(Size::to_string).collect());
        add("samples", self.samples.iter().map(u32::to_string).collect());
        add("world", world.iter().cloned().collect());
        add("clips", clips.clone().unwrap_or_default());
        add("wear", wear.clone());
        add("palette", palette.iter().cloned().collect());
        add("set", self.set.iter().map(|(name, value)| format!("{name}={value}")).collect());
        // A word that starts with a dash must not be taken for a flag.
        let flags = flags.iter().map(|(flag, value)| {
            format!(
                " --{flag}{}{}",
                if value.starts_with('-') { '=' } else { ' ' },
                shell::word(value)
            )
        });
        let (path, asset, flags) =
            (shell::path(source.path()), shell::word(&self.asset), flags.collect::<String>());
        if self.asset.starts_with('-') {
            return format!("warpkit {verb}{flags} -o {output} -- {path} {asset}");
        }
        format!("warpkit {verb} {path} {asset}{flags} -o {output}")
    }

    /// Returns the `[[case]]` that keeps this picture, which has this size, as a golden.
    pub fn case(&self, source: &Source, size: Size) -> String {
        const LONGEST_NAME: usize = 60;
        let set = self.set.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let lines = [
            (
                "name",
                Some(case_text::name(&self.asset.chars().take(LONGEST_NAME).collect::<String>())),
            ),
            ("asset", Some(self.asset.as_str().into())),
            ("size", Some(size.to_string().into())),
            ("samples", self.samples.map(Into::into)),
            ("set", (!self.set.is_empty()).then(|| case_text::set(set))),
        ];
        let lines = lines.into_iter().chain(case_text::surroundings(&self.surroundings));
        case_text::source_comment(source.options()) + &case_text::table(lines)
    }

    pub(super) fn conversion(&self) -> Conversion {
        let Surroundings { clips, wear, palette, .. } = self.surroundings.clone();
        Conversion { formats: Vec::new(), clips, wear, palette, set: self.set.clone() }
    }
}
