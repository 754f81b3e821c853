//! Small programs on the libraries, as a user of the release wrote them. They must compile and run
//! as they are.

use warpkit_compare::{Difference, Rules, Status};
use warpkit_dat::records::{Color, Palette, RecordType, Setup};
use warpkit_dat::{Archive, ArchiveKind, ArchiveWriter, Id};
use warpkit_division::{Document, Framing, Tags};
use warpkit_effects::{Effect, Pad, Portal, Settings};
use warpkit_flow::check::{self, Allowance};
use warpkit_flow::portal::{Entry, Sequencer};
use warpkit_flow::scenario::PortalScenario;
use warpkit_flow::{Event, State};
use warpkit_import::{Asset, Options, Source};
use warpkit_project::build::{BuildOptions, build};
use warpkit_project::golden::{self, AcceptOptions, Selection};
use warpkit_project::render::{self, Canvas};
use warpkit_project::timeline::{Scenario, TraceOptions, check_trace};
use warpkit_project::verify::{Demands, verify};
use warpkit_project::{Choice, Config, Conversion, Result, Subject, Surroundings};
use warpkit_raster::{Draw, Renderer};
use warpkit_scene::{Image, Material, Mesh, Node, Primitive, Scene};

use super::stored_project;

#[test]
fn the_formats_read_and_write() -> Result<()> {
    let sandbox = stored_project();
    let archive = Archive::open(sandbox.path("slice/client_portal.dat"))?;
    let entry = archive.find(Id(0x0200_F000))?.expect("the slice has the golem");
    assert_eq!(Setup::decode(entry.id, &archive.read(&entry)?)?.parts.len(), 5);

    let palette = Palette { id: Id(0x0400_0001), colors: vec![Color(0xFF33_6699)].into() };
    let file = std::fs::File::create(sandbox.path("own.dat"))?;
    let mut writer = ArchiveWriter::new(file, ArchiveKind::Portal)?;
    writer.add(palette.id, &palette.encode()?)?;
    writer.finish()?;
    assert!(Archive::open(sandbox.path("own.dat"))?.find(palette.id)?.is_some());

    let text = b"DIV-VIZ2\r\nOBJECT { GEOGROUP { POLYGON { {0,0,0} {1,0,0} {1,1,0} } } }";
    let tags = Tags::default();
    let document = Document::read(warpkit_text::decode(text)?.as_bytes(), &tags)?;
    let binary = document.to_chunks(Framing::big_endian(), &tags).write();
    assert_eq!(Document::read(&binary, &tags)?, document);
    assert!(warpkit_sample::files().iter().any(|file| file.path == "client_portal.dat"));
    Ok(())
}

#[test]
fn a_triangle_is_drawn_compared_and_exported() -> Result<()> {
    let mut face = Primitive::default();
    face.positions = vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
    face.uvs = vec![[0.0; 2]; 3];
    face.triangles = vec![[0, 1, 2]];
    face.complete_normals();

    let mut draw = Draw::new(&face.positions, &face.uvs, &face.triangles);
    draw.tint = [1.0, 0.0, 0.0, 1.0];
    let mut frame = Image::filled(8, 8, [0; 4]);
    Renderer::new()?.render(&[draw], [0, 0, 0], &mut frame)?;
    let near = Image::filled(8, 8, [253, 0, 0, 255]);
    let mut rules = Rules::default();
    assert_eq!(rules.judge(&near, &frame).status, Status::Different);
    rules.tolerance.max_abs_error = Some(2);
    assert!(rules.judge(&near, &frame).passed());
    assert_eq!(Difference::of(&near, &frame).max_abs_error, 2);
    let png = warpkit_export::png(&frame)?;
    assert!(warpkit_compare::decode("frame.png".as_ref(), &png)? == frame);

    let mut scene = Scene::named("triangle");
    scene.materials.push(Material::named("white"));
    scene.meshes.push(Mesh::new("face", vec![face]));
    scene.nodes.push(Node::new("root", None, Some(0)));
    assert!(warpkit_export::glb(&scene)?.starts_with(b"glTF"));
    Ok(())
}

#[test]
fn a_client_runs_the_flow_and_an_effect() -> Result<()> {
    let mut sequencer = Sequencer::new(warpkit_flow::portal::Config::default());
    sequencer.begin(Entry::Portal);
    assert!(sequencer.tick(0.0, false).contains(&Event::EnterSound));
    assert_eq!((sequencer.state(), sequencer.view().frame), (State::Tunnel, Some(1)));
    let timeline = PortalScenario::plain(Entry::Login, 0.0, 1.0).run()?;
    assert_eq!(check::rules(&timeline.events, Allowance::default()), []);
    assert_eq!(check::timing(&timeline.events, &timeline.events, 0.0), []);

    let mut settings = Settings::new(Portal::PARAMETERS);
    settings.set("load", "1")?;
    assert!(Portal::scenario(&settings).run()?.settled);
    let pad = Pad::new(None);
    let mut frame = Image::filled(8, 8, [0; 4]);
    pad.draw(&pad.settings(), &mut Renderer::new()?, &mut frame)?;
    assert_eq!(frame.pixel(4, 4)[3], 255);
    Ok(())
}

#[test]
fn a_build_script_does_the_jobs() -> Result<()> {
    let sandbox = stored_project();
    let quiet = &|_, _| ();
    let source = Source::open(sandbox.path("game"), Options::default())?;
    assert!(verify(&source, Demands::default(), quiet)?.passed);
    let mut reader = source.reader();
    assert!(reader.tunnel()?.scene.triangle_count() > 0);
    assert!(!reader.provenance().names().is_empty());

    let warp = Subject::open(&source, &Asset::Warp, &Surroundings::default())?;
    let canvas = Canvas::new("64x48".parse()?, 1)?;
    let frame = render::still(warp.effect(), &warp.effect().settings(), canvas)?;
    assert!(frame == sandbox.image("frames/warp/time_0.png"));

    let (choice, folder) = (Choice::of(["0x0200F000"]), sandbox.path("extracted"));
    let how = Conversion::default();
    let extracted = warpkit_project::extract::extract(&source, &choice, &how, &folder, quiet)?;
    assert!(extracted.failures.is_empty() && !extracted.files.is_empty());
    let sliced = warpkit_project::slice::slice(&source, &choice, &sandbox.path("sliced"))?;
    assert!(sliced.failures.is_empty() && !sliced.files.is_empty());

    let config = Config::load(sandbox.path("warpkit.toml"))?;
    let mut options = BuildOptions::default();
    options.folder = Some(sandbox.path("out"));
    let built = build(&config, &options, quiet)?;
    assert!(built.failures.is_empty() && built.cargo_directives().contains("rerun-if-changed"));
    assert!(golden::check(&config, &Selection::default(), &config.report_folder(), quiet)?.passed);
    assert!(golden::accept(&config, &AcceptOptions::default(), quiet)?.written.is_empty());

    let scenario = Scenario::load(&sandbox.path("scenarios/portal.toml"))?;
    let timeline = scenario.run(Some(&mut reader))?;
    let trace = sandbox.path("traces/portal.jsonl");
    assert!(check_trace(&trace, Some((&scenario, &timeline)), &TraceOptions::default())?.passed);
    Ok(())
}
