use crate::classes::prelude::*;

/// Facts about the machine, as fields of the class. A desktop sets only `osBrand`, and the two folders for a packaged
/// game; games may add their own.
#[class(singleton, fields(osBrand = "string", documentDirectory = "string?", cacheDirectory = "string?"))]
impl MOAIEnvironment {
    /// Its listener gets the name and the new value.
    const EVENT_VALUE_CHANGED: Event = Event(0);
    const CONNECTION_TYPE_NONE: u32 = 0;
    const CONNECTION_TYPE_WIFI: u32 = 1;
    const CONNECTION_TYPE_WWAN: u32 = 2;
    const OS_BRAND_ANDROID: &str = "Android";
    const OS_BRAND_IOS: &str = "iOS";
    const OS_BRAND_LINUX: &str = "Linux";
    const OS_BRAND_OSX: &str = "OSX";
    const OS_BRAND_WEB: &str = "Web";
    const OS_BRAND_WINDOWS: &str = "Windows";
    const OS_BRAND_UNAVAILABLE: &str = "Unavailable";

    fn install(cx: &mut Cx) {
        let brand = match std::env::consts::OS {
            "android" => Self::OS_BRAND_ANDROID,
            "linux" => Self::OS_BRAND_LINUX,
            "macos" => Self::OS_BRAND_OSX,
            "emscripten" => Self::OS_BRAND_WEB,
            "windows" => Self::OS_BRAND_WINDOWS,
            _ => Self::OS_BRAND_UNAVAILABLE,
        };
        let brand: String =
            cx.outside.journal.read_exactly(Source::Function, "MOAIEnvironment.osBrand", || brand.into());
        let class = cx.private(Private::named(Self::NAME));
        cx.set(class, "osBrand", brand);
        if let Some(folders) = cx.user_folders.clone() {
            cx.set(class, "documentDirectory", moai_assets::path_text(&folders.documents));
            cx.set(class, "cacheDirectory", moai_assets::path_text(&folders.cache));
        }
    }

    /// Sets a field of the class, and tells the listener.
    fn setValue(cx: &mut Cx, name: String, value: Local) {
        let class = cx.private(Private::named(Self::NAME));
        cx.set(class, name.as_str(), value);
        fire(cx, cx.singletons.environment, Self::EVENT_VALUE_CHANGED, |cx| _ = (cx.push(name), cx.push(value)));
    }

    /// Sets or clears the function for `EVENT_VALUE_CHANGED`.
    fn setListener(cx: &mut Cx, event: u32, listener: Option<Callback>) {
        set_listener(cx, cx.singletons.environment, event, listener);
    }

    /// Returns the function for an event.
    #[returns(listener)]
    fn getListener(cx: &mut Cx, event: u32) -> OrNil<Callback> {
        get_listener(cx, cx.singletons.environment, event)
    }

    /// Returns a new random UUID. It follows `--seed`, so it is no secret.
    #[returns(guid)]
    fn generateGUID(cx: &mut Cx) -> String {
        uuid::Builder::from_random_bytes(cx.outside.random.u128(..).to_le_bytes()).into_uuid().to_string()
    }

    /// Returns the hardware address of a network adapter, or all zeros if there is none.
    getter!(getMACAddress() -> address: String = state.outside.hardware_address());
}
