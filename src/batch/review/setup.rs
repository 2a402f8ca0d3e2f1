//! What all reviews of one run share: the engine, the reviewer's arguments, and digests of both.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::arguments::Arguments;
use super::{Engine, ReviewOptions};
use crate::batch::error::Result;
use crate::batch::store::Stamp;
use crate::group::digest;
use crate::model::HandId;

pub struct Setup {
    pub engine: Engine,
    /// The hands to review; all, if it is empty.
    pub hands: Vec<HandId>,
    /// That of the reports.
    pub extension: &'static str,
    /// Whether paipu's own engine is needed, but not to be found.
    pub lacks_engine: bool,
    /// All that mjai-reviewer gets but the file, the seat and the report.
    pub arguments: Vec<OsString>,
    /// How Mortal gets whole Chinese Official hands. Without it, they are cut where Mortal would stop.
    pub relay: Option<Relay>,
    /// Tells whose report a file is: that of this engine, at this place, for these hands.
    pub owner: u64,
    /// Covers the user's arguments, and the contents of the reviewer, the engine and its configuration.
    pub version: u64,
}

/// Has the reviewer start paipu's engine, which passes the events on to Mortal.
pub struct Relay {
    pub mortal: PathBuf,
    /// In place of [`Setup::arguments`].
    pub arguments: Vec<OsString>,
}

impl Relay {
    /// `None` if either program is missing. For Mortal, the reviewer will say so. `added` are paipu's arguments.
    fn new(options: &ReviewOptions, given: &Arguments, added: &[OsString]) -> Option<Self> {
        let (mortal, relay) = (
            fs::canonicalize(mortal_program(given)).ok()?,
            find_own_engine(&options.own_engine).filter(|engine| is_of_this_release(engine))?,
        );
        let others =
            options.arguments.iter().enumerate().filter(|&(place, _)| !given.is_part_of("mortal-exe", place));
        let arguments = added.iter().chain(others.map(|(_, argument)| argument)).cloned();
        Some(Self { mortal, arguments: arguments.chain(["--mortal-exe".into(), relay.into()]).collect() })
    }
}

impl Setup {
    /// The digests are stored, so they must stay the same in every release.
    pub fn new(options: &ReviewOptions) -> Result<Self> {
        let given = Arguments::read(&options.arguments)?;
        let (engine, hands) = (given.engine(), given.hands()?);
        let own_engine = given.path("mortal-exe").or_else(|| find_own_engine(&options.own_engine));
        let mut arguments: Vec<OsString> = Vec::new();
        arguments.extend((!given.has("no-open")).then(|| "--no-open".into()));
        if let (Engine::Paipu, Some(program)) = (engine, &own_engine) {
            // The engine has no configuration, but the reviewer insists on some file.
            let program = program.as_os_str();
            for (name, value) in
                [("engine", "mortal".as_ref()), ("mortal-exe", program), ("mortal-cfg", program)]
            {
                if !given.has(name) {
                    arguments.extend([format!("--{name}").into(), value.to_owned()]);
                }
            }
        }
        let relay = (engine == Engine::Mortal && !options.no_relay)
            .then(|| Relay::new(options, &given, &arguments))
            .flatten();
        arguments.extend(options.arguments.iter().cloned());

        let (places, mut files) = match engine {
            Engine::Paipu => (Vec::new(), Vec::from_iter(own_engine.clone())),
            Engine::Mortal => mortal_files(&given),
            Engine::Akochan => akochan_files(&given),
        };
        files.extend(which::which(&options.reviewer));
        let checksums: Vec<_> = files.iter().map(|file| checksum(file)).collect();
        let places: Vec<_> = places.iter().map(|place| resolved(place)).collect();
        let labels: Vec<_> = hands.iter().map(HandId::to_string).collect();
        Ok(Self {
            engine,
            hands,
            extension: if given.has("json") { "json" } else { "html" },
            lacks_engine: engine == Engine::Paipu && own_engine.is_none(),
            arguments,
            relay,
            owner: digest(&(engine.name(), places, labels)),
            version: digest(&(as_bytes(&options.arguments), checksums)),
        })
    }

    /// The hands as `-k` lists them.
    pub fn hand_list(&self) -> String {
        self.hands.iter().map(HandId::to_string).collect::<Vec<_>>().join(",")
    }
}

pub fn as_bytes(arguments: &[OsString]) -> Vec<&[u8]> {
    arguments.iter().map(|argument| argument.as_encoded_bytes()).collect()
}

/// Beside the running program, or else on PATH.
fn find_own_engine(name: &Path) -> Option<PathBuf> {
    let beside = env::current_exe().and_then(fs::canonicalize).ok().and_then(|program| {
        which::which(program.parent()?.join(name)).ok().filter(|_| name.components().count() == 1)
    });
    beside.or_else(|| which::which(name).ok())
}

/// An earlier one would not relay, and its own advice would pass for Mortal's.
fn is_of_this_release(engine: &Path) -> bool {
    let said = Command::new(engine).arg("--version").stdin(Stdio::null()).output();
    said.is_ok_and(|said| {
        said.stdout.trim_ascii().ends_with(concat!(" ", env!("CARGO_PKG_VERSION")).as_bytes())
    })
}

/// The paths that tell this engine from another Mortal, and the files that its advice depends on. The defaults
/// are mjai-reviewer's.
fn mortal_files(given: &Arguments) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let configuration = given.path("mortal-cfg").unwrap_or_else(|| "mortal/config.toml".into());
    let places = vec![mortal_program(given), configuration.clone()];
    let files = [places.clone(), mortal_models(&configuration).unwrap_or_default()].concat();
    (places, files)
}

fn mortal_program(given: &Arguments) -> PathBuf {
    given.path("mortal-exe").unwrap_or_else(|| "mortal/mortal".into())
}

/// The models that the configuration names. Mortal's start script may change to its own folder first.
fn mortal_models(configuration: &Path) -> Option<Vec<PathBuf>> {
    let table: toml::Table = fs::read_to_string(configuration).ok()?.parse().ok()?;
    let folder = configuration.parent()?;
    let models =
        ["control", "grp"].into_iter().filter_map(|part| table.get(part)?.get("state_file")?.as_str());
    Some(models.flat_map(|model| [model.into(), folder.join(model)]).collect())
}

/// As [`mortal_files`].
fn akochan_files(given: &Arguments) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let folder = given.path("akochan-dir").unwrap_or_else(|| "akochan".into());
    let tactics = given.path("akochan-tactics").unwrap_or_else(|| "akochan/tactics.json".into());
    let programs = ["system.exe", "libai.so", "ai.dll"].map(|name| folder.join(name));
    (vec![folder, tactics.clone()], programs.into_iter().chain([tactics]).collect())
}

/// `None` for what is no readable file: `--mortal-cfg` may name a device.
fn checksum(path: &Path) -> Option<u64> {
    path.is_file().then(|| Stamp::of_file(path).ok())?.map(|stamp| stamp.checksum)
}

/// The same for every spelling of the path.
fn resolved(path: &Path) -> Vec<u8> {
    let resolved = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
    resolved.unwrap_or_else(|_| path.into()).into_os_string().into_encoded_bytes()
}
