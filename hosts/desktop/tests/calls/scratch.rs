//! The folder that the scripts run in. They change nothing outside it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{folder_with, host, suites_folder};

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(folder_with(&[("assets/DejaVuSans.ttf", dejavu::sans::regular())]));
        let (tests, root) = (suites_folder(), scratch.0.path());
        scratch.write("assets/DejaVuSansMono.ttf", dejavu::sans_mono::regular());
        for (from, to) in [
            ("../hosts/desktop/tests/calls", ""),
            ("../hosts/desktop/tests/calls/driver", ""),
            ("../hosts/desktop/tests/calls/assets", "assets"),
            ("conformance", ""),
            ("conformance/assets", "assets"),
            ("conformance/scenes", "scenes"),
            ("conformance/library", "library"),
            ("assets", "assets"),
            ("../runtime/audio/tests/sounds", "assets"),
        ] {
            for name in files_in(&tests.join(from)) {
                scratch.write(Path::new(to).join(&name), fs::read(tests.join(from).join(name)).unwrap());
            }
        }
        scratch.write("main.lua", "");
        scratch.write("testing.lua", fs::read(tests.join("testing.lua")).unwrap());
        scratch.write("tests/peers.lua", fs::read(root.join("peers_test.lua")).unwrap());
        let mut archive = zip::ZipWriter::new(fs::File::create(root.join("assets/files.zip")).unwrap());
        archive.start_file("folder/new", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"return 1").unwrap();
        archive.finish().unwrap();
        scratch
    }

    /// Gives the driver the declarations, and these fields for its `settings`.
    pub fn set_up_driver(&self, fields: &str) {
        let mut library = Vec::new();
        for (name, text) in moai_script::reference::library() {
            self.write(format!("declared/{name}"), text);
            library.push(name);
        }
        let root = self.0.path();
        let list = |names: Vec<String>| names.iter().map(|name| format!("{name:?}, ")).collect::<String>();
        let [scenes, scripts] = ["scenes", "library"].map(|folder| {
            let names = files_in(&root.join(folder)).into_iter().filter(|name| name.ends_with(".lua"));
            list(names.map(|name| format!("{folder}/{name}")).collect())
        });
        let (library, scripts) = (list(library), format!("scenes = {{ {scenes} }}, library = {{ {scripts} }}"));
        let root = root.display().to_string();
        self.write(
            "settings.lua",
            format!("return {{ root = {root:?}, library = {{ {library} }}, scripts = {{ {scripts} }}, {fields} }}"),
        );
    }

    pub fn host(&self) -> Command {
        let mut command = host();
        command.current_dir(&self.0).env("TMPDIR", self.0.path()).env("LP_NUM_THREADS", "1");
        command
    }

    fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
}

/// Sorted, so that a seed means the same everywhere.
fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
