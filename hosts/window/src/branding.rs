//! The window's default title, icon and application id, from the project file.

use moai_host_common::{Game, Icon, Project};
use moai_script::log_line;
use winit::window::WindowAttributes;

const ICON_SIDE: u32 = 128;

pub(super) struct Branding {
    project: Option<Project>,
    pub(super) icon: Option<winit::window::Icon>,
}

impl Branding {
    /// A game plays without these, so a problem with them is only a warning.
    pub(super) fn of(game: &Game) -> Self {
        let warn = |problem: String| log_line!("warning: {problem}");
        let project = Project::among(&game.files).map_err(warn).ok().flatten();
        let icon = project.as_ref().and_then(|project| project.icon.as_ref()).and_then(|path| {
            let name = path.to_string_lossy();
            load_icon(game, &name).map_err(|cause| warn(format!("cannot use the icon '{name}': {cause}"))).ok()
        });
        Self { project, icon }
    }

    /// Returns the script's title, or the game's name if that title is empty.
    pub(super) fn title(&self, wanted: &str) -> String {
        let title = self.project.as_ref().filter(|_| wanted.is_empty()).map_or(wanted, |project| &project.name);
        // winit panics at a NUL.
        title.replace(char::is_control, " ")
    }

    pub(super) fn apply(&self, attributes: WindowAttributes) -> WindowAttributes {
        // Desktops match this with a launcher's entry, on X11 and Wayland alike.
        #[cfg(target_os = "linux")]
        let attributes = match &self.project {
            Some(Project { id, .. }) => winit::platform::x11::WindowAttributesExtX11::with_name(attributes, id, id),
            None => attributes,
        };
        let title = self.title(&attributes.title);
        attributes.with_title(title).with_window_icon(self.icon.clone())
    }
}

fn load_icon(game: &Game, name: &str) -> Result<winit::window::Icon, Box<dyn std::error::Error>> {
    let file = game.files.read(&game.files.locate(name).ok_or("there is no such file")?)?;
    Ok(winit::window::Icon::from_rgba(Icon::decode(&file)?.square(ICON_SIDE).into_raw(), ICON_SIDE, ICON_SIDE)?)
}
