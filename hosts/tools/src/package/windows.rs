//! Gives a Windows executable the game's icon, name and version.

use editpe::constants::{CODE_PAGE_ID_EN_US, IMAGE_SUBSYSTEM_WINDOWS_GUI, LANGUAGE_ID_EN_US};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, ResourceError, ToIcon, VersionInfo, VersionStringTable};
use moai_host_common::{Icon, Project};

use super::layout::PackageInfo;

const ICON_SIDES: [u32; 5] = [256, 64, 48, 32, 16];

pub(super) fn add_resources(bytes: Vec<u8>, game: &PackageInfo) -> Result<Vec<u8>, String> {
    let PackageInfo { project, icon, is_server, .. } = *game;
    let mut image = Image::parse(bytes).map_err(|cause| format!("it is not a Windows program: {cause:?}"))?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    if let Some(icon) = icon {
        resources.set_main_icon(WindowsIcon(icon)).map_err(|cause| format!("it takes no icon: {cause:?}"))?;
    }
    resources.set_version_info(&version_info(project)).map_err(|cause| format!("it takes no version: {cause:?}"))?;
    image.set_resource_directory(resources).map_err(|cause| format!("it takes no resources: {cause:?}"))?;
    if !is_server {
        // Else a console opens beside the game's window.
        image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    }
    Ok(image.data().into())
}

fn version_info(project: &Project) -> VersionInfo {
    let [major, minor, patch, build] = project.version_numbers().map(u32::from);
    let version = VersionU32 { major: major << 16 | minor, minor: patch << 16 | build };
    let (name, text) = (&project.name, &project.version);
    let strings = [("ProductName", name), ("FileDescription", name), ("ProductVersion", text), ("FileVersion", text)];
    VersionInfo {
        info: FixedFileInfo { file_version: version, product_version: version, ..FixedFileInfo::default() },
        strings: vec![VersionStringTable {
            key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
            strings: strings.into_iter().map(|(key, value)| (key.into(), value.clone())).collect(),
        }],
        vars: vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }],
    }
}

struct WindowsIcon<'a>(&'a Icon);

impl ToIcon for WindowsIcon<'_> {
    fn icons(&self) -> Result<Vec<Vec<u8>>, ResourceError> {
        // An entry has the width and height, in which 0 is 256, no palette, one plane and 32 bits to a pixel.
        // Its length and id are filled in for us.
        let entry = |side: u32| [side as u8, side as u8, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, 0, 0];
        Ok(ICON_SIDES.map(|side| [&entry(side)[..], &self.0.png(side)].concat()).into())
    }
}
