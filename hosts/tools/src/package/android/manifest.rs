//! What an app tells Android of itself, in `AndroidManifest.xml`.

use moai_host_common::{AndroidSettings, Orientation, Project};

use super::binary_xml::Element;
use super::binary_xml::Name::{self, Android, Plain};
use super::binary_xml::Value::{Boolean, Flags, Number, Resource, Text};
use super::resources::{ICON_ID, NAME_ID};

/// Android 9. `scripts/toolchain` builds the runtime for this version.
const OLDEST_ANDROID: u32 = 28;
/// Android 15. An app that names a later one no longer gets the back button as a key.
const TARGET_ANDROID: u32 = 35;
const OPENGL_ES_3_0: u32 = 0x0003_0000;
/// `Theme.Black.NoTitleBar.Fullscreen`.
const FULLSCREEN_THEME: u32 = 0x0103_000a;
const GAME_CATEGORY: u32 = 0;
/// There is only ever one activity, because a process can run only one game.
const SINGLE_TASK: u32 = 2;
/// At a change that is not listed, such as of the orientation or the language, Android would start the game anew.
const ALL_CONFIGURATION_CHANGES: u32 = 0xd000_ffff;
/// `libmoai.so`.
const LIBRARY_NAME: &str = "moai";
/// What the three numbers of a version are worth in its code.
const VERSION_WEIGHTS: [u64; 3] = [1_000_000, 1000, 1];

const NAME: Name = Android(0x0101_0003, "name");

pub(super) struct Manifest {
    pub(super) id: String,
    version: String,
    version_code: u32,
    orientation: Orientation,
}

impl Manifest {
    pub(super) fn new(project: &Project) -> Result<Self, String> {
        let Project { version, android, .. } = project;
        let advice = |key: &str| format!("Set `{key}` under [android] in {}.", Project::FILE_NAME);
        let id = android.id.clone().unwrap_or_else(|| project.id.replace('-', "_"));
        if !AndroidSettings::is_valid_id(&id) {
            let rule = "each of its words must begin with a letter";
            return Err(format!("Android refuses the id {id}, because {rule}\n{}", advice("id")));
        }
        let version_code = android.version_code.or_else(|| code_of(version)).ok_or_else(|| {
            let rule = "up to three numbers, from 0.0.1 to 2099.999.999";
            format!("the version {version} has no code for Android, which needs {rule}\n{}", advice("version_code"))
        })?;
        Ok(Self { id, version: version.clone(), version_code, orientation: android.orientation })
    }

    pub(super) fn to_bytes(&self, has_icon: bool) -> Vec<u8> {
        let identity = [
            (Plain("package"), Text(&self.id)),
            (Android(0x0101_021b, "versionCode"), Number(self.version_code)),
            (Android(0x0101_021c, "versionName"), Text(&self.version)),
        ];
        let systems = [
            (Android(0x0101_020c, "minSdkVersion"), Number(OLDEST_ANDROID)),
            (Android(0x0101_0270, "targetSdkVersion"), Number(TARGET_ANDROID)),
        ];
        let graphics = [
            (Android(0x0101_0281, "glEsVersion"), Flags(OPENGL_ES_3_0)),
            (Android(0x0101_028e, "required"), Boolean(true)),
        ];
        let application = [
            (Android(0x0101_0000, "theme"), Resource(FULLSCREEN_THEME)),
            (Android(0x0101_0001, "label"), Resource(NAME_ID)),
            (Android(0x0101_000c, "hasCode"), Boolean(false)),
            (Android(0x0101_04ea, "extractNativeLibs"), Boolean(false)),
            (Android(0x0101_0545, "appCategory"), Number(GAME_CATEGORY)),
            // LuaJIT keeps only 47 bits of a pointer.
            (Android(0x0101_0612, "allowNativeHeapPointerTagging"), Boolean(false)),
        ];
        let icon = has_icon.then_some((Android(0x0101_0002, "icon"), Resource(ICON_ID)));
        let parts = [
            Element::new("uses-sdk", systems),
            Element::new("uses-feature", graphics),
            named("uses-permission", "android.permission.INTERNET"),
            Element::new("application", application.into_iter().chain(icon)).containing([self.activity()]),
        ];
        Element::new("manifest", identity).containing(parts).to_document()
    }

    fn activity(&self) -> Element<'static> {
        // These are `userLandscape`, `userPortrait` and `fullUser`, which respect a player's lock on rotation.
        let orientation = match self.orientation {
            Orientation::Landscape => 11,
            Orientation::Portrait => 12,
            Orientation::Any => 13,
        };
        let attributes = [
            (NAME, Text("android.app.NativeActivity")),
            (Android(0x0101_0010, "exported"), Boolean(true)),
            (Android(0x0101_001d, "launchMode"), Number(SINGLE_TASK)),
            (Android(0x0101_001e, "screenOrientation"), Number(orientation)),
            (Android(0x0101_001f, "configChanges"), Flags(ALL_CONFIGURATION_CHANGES)),
        ];
        let library = [(NAME, Text("android.app.lib_name")), (Android(0x0101_0024, "value"), Text(LIBRARY_NAME))];
        let launcher =
            [named("action", "android.intent.action.MAIN"), named("category", "android.intent.category.LAUNCHER")];
        Element::new("activity", attributes)
            .containing([Element::new("meta-data", library), Element::new("intent-filter", []).containing(launcher)])
    }
}

fn named(element: &'static str, name: &'static str) -> Element<'static> {
    Element::new(element, [(NAME, Text(name))])
}

/// Android installs an update only if its code is no lower. Returns `None` if codes would not keep the versions' order.
fn code_of(version: &str) -> Option<u32> {
    let numbers = version.split(['-', '+']).next()?.split('.').map(|part| part.parse::<u16>().ok());
    let numbers = numbers.collect::<Option<Vec<_>>>()?;
    let fits = numbers.len() <= VERSION_WEIGHTS.len() && numbers[1..].iter().all(|&number| number < 1000);
    let code: u64 = numbers.into_iter().zip(VERSION_WEIGHTS).map(|(number, weight)| u64::from(number) * weight).sum();
    u32::try_from(code).ok().filter(|code| fits && (1..AndroidSettings::MAX_VERSION_CODE).contains(code))
}
