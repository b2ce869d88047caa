//! Loads the game that the page names.

use std::fmt::Display as Printable;
use std::path::PathBuf;
use std::str::FromStr;

use moai_host_common::platform::{Factory, Platform, SystemClock};
use moai_host_common::{Display, Failure, Game, JournalMode, NetworkRole, Settings};
use moai_net::signing::VerifyingKey;
use moai_script::{DesktopServices, NetworkSettings, Options};
use serde::Deserialize;

use crate::desktop::PageServices;
use crate::fetch::Fetches;
use crate::network::Connections;
use crate::storage::PageStorage;

/// The page's settings, which stand for command-line flags.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PageSettings {
    source: Source,
    connect: Option<String>,
    server_key: Option<String>,
    #[serde(default)]
    arguments: Vec<String>,
    touch_controls: Option<bool>,
    #[serde(default)]
    locales: Vec<String>,
    #[serde(default)]
    strict: bool,
    #[serde(default)]
    developer_tools: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Source {
    /// `key` must have signed it. The page keeps what is written in `folder`.
    Pak {
        #[serde(with = "hex")]
        key: [u8; 32],
        script: String,
        folder: PathBuf,
    },
    /// Files in the working folder, as the test suites have. The fields are the flags of the same names.
    Scripts { scripts: Vec<String>, code: Vec<String>, frames: u64, screenshot: Option<PathBuf> },
}

pub(crate) fn load(
    page: PageSettings,
    pak: Vec<u8>,
    connections: Connections,
    services: PageServices,
    fetches: Fetches,
) -> Result<Game, Failure> {
    let mut settings = Settings {
        options: Options {
            strict: page.strict,
            locales: page.locales,
            network: NetworkSettings { server_key: parse("serverKey", page.server_key)?, ..Default::default() },
            ..Options::default()
        },
        network_role: parse("connect", page.connect)?.map(NetworkRole::Client),
        touch_controls: page.touch_controls,
        developer_tools: page.developer_tools,
        ..Settings::default()
    };
    let storage = match page.source {
        Source::Pak { key, script, folder } => {
            settings.scripts = vec![script];
            PageStorage::with_pak(pak, VerifyingKey(key), &folder)?
        }
        Source::Scripts { scripts, code, frames, screenshot } => {
            settings =
                Settings { scripts, code, frames: Some(frames), screenshot, display: Display::Offscreen, ..settings };
            (settings.options.virtual_time, settings.options.seed) = (true, Some(0));
            PageStorage::default()
        }
    };
    settings.options.arguments = [vec![settings.scripts.last().cloned().unwrap_or_default()], page.arguments].concat();
    let desktop: Factory<dyn DesktopServices> = Box::new(move || Box::new(services.clone()));
    let platform = Platform {
        clock: Box::new(SystemClock),
        storage: Box::new(storage),
        hooks: Box::new(()),
        network: Some(Box::new(move || Box::new(connections.clone()))),
        workers: None,
        online: Some(Box::new(move || Box::new(fetches.clone()))),
        desktop: (settings.display == Display::Window).then_some(desktop),
        watcher: None,
    };
    Game::load(settings, JournalMode::Off, platform)
}

fn parse<T: FromStr<Err: Printable>>(name: &str, text: Option<String>) -> Result<Option<T>, Failure> {
    let refuse = |cause| Failure::Usage(format!("The page's setting \"{name}\" is wrong: {cause}"));
    text.map(|text| text.parse().map_err(refuse)).transpose()
}
