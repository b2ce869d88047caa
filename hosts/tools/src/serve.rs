//! `--web`: serves a game to this machine's browser, and has the page reload when a file is saved.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Cursor;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use moai_host_common::pak::PakWriter;
use moai_host_common::{Failure, Project};
use moai_host_native::WebFlags;
use moai_host_native::http::{self, Request, Response};
use moai_net::signing::SigningKey;
use moai_script::log_line;
use serde_json::json;

use crate::package::web::{self, GameSettings, WebRuntime};
use crate::package::{Contents, PackageInfo, Runtime, System, add_contents, cannot, cook_models, load_icon};

const WATCH_PATH: &str = "changed-since/";
/// A page asks again after this long, so that a closed page does not hold a connection for ever.
const LONGEST_WATCH: Duration = Duration::from_secs(20);
/// A large game is looked at less often, so that looking takes about a tenth of the time.
const SHORTEST_POLL: Duration = Duration::from_millis(50);

struct Server {
    folder: PathBuf,
    script: String,
    settings: GameSettings,
    runtime: WebRuntime,
    /// The page checks a signature as it does in a package. The game's real key is not needed for that.
    key: SigningKey,
    /// The game's own files, as they were when the page was last loaded.
    game_files: Mutex<HashMap<String, Vec<u8>>>,
}

/// Returns only if the server cannot start.
pub fn serve(flags: WebFlags) -> Failure {
    let WebFlags { port, script, connect, server_key, arguments, touch_controls, strict } = flags;
    let settings = GameSettings { connect, server_key, arguments, touch_controls, strict, developer_tools: true };
    if let Err(failure) = start(port, &script, settings) {
        return failure;
    }
    loop {
        thread::park();
    }
}

fn start(port: u16, script: &Path, settings: GameSettings) -> Result<(), Failure> {
    let server = Server {
        folder: script.with_file_name(""),
        script: script.file_name().unwrap_or_default().to_string_lossy().into(),
        settings,
        runtime: WebRuntime::load(&Runtime::for_target("moai-host", System::Web)?)?,
        key: SigningKey::generate(),
        game_files: Mutex::default(),
    };
    let listening = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
        let port = listener.local_addr()?.port();
        http::serve(listener, move |request| server.answer(request)).map(|()| port)
    });
    let refuse = |cause| Failure::System(format!("cannot serve on port {port}: {cause}\n--web-port names another."));
    log_line!("serving the game at http://localhost:{}/ until Ctrl+C", listening.map_err(refuse)?);
    log_line!("what the game prints, and its warnings, are in the browser's console");
    Ok(())
}

impl Server {
    fn answer(&self, request: &Request) -> Response {
        // Otherwise a web site could point its own name at this machine, and read the game's source.
        let host = request.host.rsplit_once(':').map_or(request.host, |(name, _)| name);
        if !["localhost", "127.0.0.1"].contains(&host) {
            return Response::text("403 Forbidden", "This game is served only as localhost.\n");
        }
        let path = match request.path.trim_start_matches('/') {
            "" => web::PAGE,
            path => path,
        };
        if let Some(version) = path.strip_prefix(WATCH_PATH) {
            return Response::text(if self.changes_from(version) { "205 Reset Content" } else { "204 No Content" }, "");
        }
        let mut game_files = self.game_files.lock().unwrap_or_else(PoisonError::into_inner);
        if path == web::PAGE {
            *game_files = self.build();
        }
        let in_runtime = || self.runtime.files().find(|(name, _)| name == path).map(|(_, bytes)| bytes.to_vec());
        match game_files.get(path).cloned().or_else(in_runtime) {
            Some(body) => Response { status: Response::OK, content_type: content_type(path), body },
            None => Response::text("404 Not Found", "The game has no such file.\n"),
        }
    }

    /// Returns the game's own files, or a page that says what is wrong with them.
    fn build(&self) -> HashMap<String, Vec<u8>> {
        let watch_url = format!("{WATCH_PATH}{}", self.version());
        self.package(&watch_url).unwrap_or_else(|failure| {
            log_line!("error: {}", failure.text());
            let settings = json!({ "watchUrl": watch_url, "problem": failure.text() });
            [(web::PAGE.into(), self.runtime.page("Error", false, &settings).into_bytes())].into()
        })
    }

    fn package(&self, watch_url: &str) -> Result<HashMap<String, Vec<u8>>, Failure> {
        let (project, mut contents) = self.gather()?;
        web::check_scripts(&contents)?;
        cook_models(&mut contents);
        let icon = project.icon.as_deref().map(|icon| load_icon(&self.folder.join(icon))).transpose()?;
        let (mut writer, mut pak, key) =
            (PakWriter::new(Cursor::new(Vec::new())), Vec::new(), self.key.verifying_key());
        add_contents(&mut writer, &contents)?;
        let written =
            writer.finish(&self.key, &mut pak, drop).and_then(|()| web::describe_pak(&pak[..], key, &self.script));
        let (pak_path, description) = written.map_err(cannot("pack", &self.folder))?;

        let game = PackageInfo {
            project: &project,
            name: "",
            icon: icon.as_ref(),
            key,
            is_server: false,
            web: &self.settings,
        };
        let settings = json!({ "game": self.settings, "pak": description, "watchUrl": watch_url });
        Ok(self.runtime.game_files(&game, settings).into_iter().chain([(pak_path, pak)]).collect())
    }

    fn gather(&self) -> Result<(Project, Contents), Failure> {
        let project = Project::load(&self.folder)?;
        let contents = Contents::gather(&self.folder, &project, &self.folder.join("dist"), false)?;
        Ok((project, contents))
    }

    /// Returns a number that changes when a file that would be packaged does, and when this program is started again.
    fn version(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.key.verifying_key().0.hash(&mut hasher);
        match self.gather() {
            Ok((_, contents)) => contents.hash_versions(&mut hasher),
            Err(failure) => failure.text().hash(&mut hasher),
        }
        hasher.finish().to_string()
    }

    /// Waits until the files differ from `old` and have come to rest. Returns false if they do not for a while.
    fn changes_from(&self, old: &str) -> bool {
        let (began, mut last) = (Instant::now(), old.to_owned());
        while began.elapsed() < LONGEST_WATCH {
            let (looked, version) = (Instant::now(), self.version());
            if version != old && version == last {
                return true;
            }
            last = version;
            thread::sleep(SHORTEST_POLL.max(10 * looked.elapsed()));
        }
        false
    }
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}
