use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use warpkit_project::{Choice, Format};

use super::Outcome;
use crate::arguments::{ModelArgs, SetArgs, SourceArgs, effect_or};
use crate::console::{self, Console, counted};

/// More files than this are counted, not listed.
const FILES_LISTED: usize = 40;
/// An output with one of these endings was probably meant to be a file.
const FILE_EXTENSIONS: [&str; 12] =
    ["png", "jpg", "jpeg", "bmp", "tga", "glb", "gltf", "obj", "wav", "mp3", "json", "bin"];

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// GLB, PNG or WAV, as without the flag
    #[value(alias = "glb", alias = "png", alias = "wav")]
    Usual,
    /// Models as .gltf and .bin, with shared images
    Gltf,
    /// Models that every glTF loader takes; an effect's also has its camera and light
    Portable,
    /// MP3 records as .mp3
    Mp3,
    /// MP3 records decoded, as WAV
    Pcm,
    /// Each record's fields
    Json,
}

/// Write assets as glTF, PNG, WAV or JSON. A bad record is listed, and the rest are written
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  warpkit extract game portal --format portable -o assets
  warpkit extract game --type Setup --format gltf -o assets
  warpkit extract game cell:0xA9B4FFFE -o assets")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[arg(help = effect_or("an id or a name. A LandBlockInfo's id gives its whole dungeon"), value_name = "ASSET")]
    assets: Vec<String>,
    /// Write every asset of these types, as `info` names them
    #[arg(long = "type", value_name = "T", value_delimiter = ',')]
    types: Vec<String>,
    /// Write every asset of the source
    #[arg(long)]
    all: bool,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write this form in place of the usual one, for the assets that have it
    #[arg(long, value_enum, value_delimiter = ',')]
    format: Vec<Form>,
    /// Write each asset's stored bytes, decompressed, as a .bin file
    #[arg(long, conflicts_with = "format")]
    raw: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    set: SetArgs,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut choice = Choice::of(args.assets);
    (choice.types, choice.all) = (args.types, args.all);
    let mut how = args.model.conversion(&args.set);
    if args.raw {
        how.formats.push(Format::Raw);
    }
    how.formats.extend(args.format.iter().map(|form| match form {
        Form::Usual => Format::Usual,
        Form::Gltf => Format::Gltf,
        Form::Portable => Format::Portable,
        Form::Mp3 => Format::Mp3,
        Form::Pcm => Format::Pcm,
        Form::Json => Format::Json,
    }));
    let done = args.source.with(|source| {
        warpkit_project::extract::extract(source, &choice, &how, &args.output, &console::progress())
    })?;
    let extension = args.output.extension().map(|extension| extension.to_ascii_lowercase());
    if extension.is_some_and(|own| FILE_EXTENSIONS.iter().any(|&known| own == known)) {
        let folder = args.output.display();
        console::tell(
            "note",
            format_args!("-o names a folder, so {folder} is a folder with the files inside it"),
        );
    }
    console.print(&done, |out| match done.files.len() {
        1..=FILES_LISTED => {
            done.files.iter().try_for_each(|path| writeln!(out, "{}", path.display()))
        }
        count => writeln!(out, "{}: {}", args.output.display(), counted(count, "file")),
    })?;
    Ok(Outcome::of_failures(&done.failures))
}
