//! What only Android's Java classes can tell or do.

use std::path::PathBuf;

use jni::errors::Error;
use jni::objects::{JObject, JString};
use jni::{Env, JValue, JavaVM, jni_sig, jni_str};
use moai_host_common::platform::DesktopServices;
use moai_host_window::Phone;
use moai_script::UserFolders;
use moai_sim::input::Insets;
use winit::platform::android::activity::AndroidApp;

/// `Toast.LENGTH_LONG`.
const LONG_TOAST: i32 = 1;

/// Calls a method of an object, or with `static` a method of a class. It takes the method's name and JNI signature.
macro_rules! call {
    ($env:ident, static $class:tt, $name:tt, $signature:tt $(, $argument:expr)*) => {
        $env.call_static_method(jni_str!($class), jni_str!($name), jni_sig!($signature), &[$($argument),*])
    };
    ($env:ident, $object:expr, $name:tt, $signature:tt $(, $argument:expr)*) => {
        $env.call_method($object, jni_str!($name), jni_sig!($signature), &[$($argument),*])
    };
}

#[derive(Clone)]
pub(crate) struct Activity(pub(crate) AndroidApp);

impl Activity {
    /// Gives `action` the Java object. A Java exception becomes the error.
    #[allow(unsafe_code)]
    fn with<T>(&self, action: impl FnOnce(&mut Env, &JObject) -> Result<T, Error>) -> Result<T, String> {
        let reference = self.0.activity_as_ptr().cast();
        let run = |env: &mut Env| {
            // SAFETY: it is a global reference, which the `AndroidApp` keeps alive. The cast does not take it over.
            let activity = unsafe { env.as_cast_raw::<JObject>(&reference) }?;
            action(env, &activity)
        };
        JavaVM::singleton().and_then(|java| java.attach_current_thread(run)).map_err(|cause| cause.to_string())
    }

    pub(crate) fn apk(&self) -> Result<PathBuf, String> {
        self.with(|env, activity| {
            let path = call!(env, activity, "getPackageCodePath", "()Ljava/lang/String;")?.l()?;
            text_of(env, &path).map(PathBuf::from)
        })
    }

    /// Returns the app's own folders, and has temporary files go in the cache, as `io.tmpfile` needs.
    pub(crate) fn folders(&self) -> Result<UserFolders, String> {
        self.with(|env, activity| {
            let documents = call!(env, activity, "getFilesDir", "()Ljava/io/File;")?.l()?;
            let cache = call!(env, activity, "getCacheDir", "()Ljava/io/File;")?.l()?;
            let (documents, cache) = (text_of(env, &documents)?, text_of(env, &cache)?);
            let (name, value) = (env.new_string("TMPDIR")?, env.new_string(&cache)?);
            let (name, value, replaces) = (JValue::Object(&name), JValue::Object(&value), JValue::Bool(true));
            call!(env, static "android/system/Os", "setenv", "(Ljava/lang/String;Ljava/lang/String;Z)V",
                name, value, replaces)?;
            Ok(UserFolders { documents: documents.into(), cache: cache.into() })
        })
    }

    /// Shows a text over the app for a few seconds. It does not wait.
    pub(crate) fn show_message(&self, text: String) {
        let this = self.clone();
        self.0.run_on_java_main_thread(Box::new(move || {
            _ = this.with(|env, activity| {
                let text = env.new_string(text)?;
                let toast = call!(env, static "android/widget/Toast", "makeText",
                    "(Landroid/content/Context;Ljava/lang/CharSequence;I)Landroid/widget/Toast;",
                    JValue::Object(activity), JValue::Object(&text), JValue::Int(LONG_TOAST))?;
                call!(env, toast.l()?, "show", "()V").map(drop)
            });
        }));
    }

    /// C's `exit` would destroy objects that Android's own threads are still using.
    pub(crate) fn end_process(&self) {
        _ = self.with(|env, activity| call!(env, activity, "finish", "()V").map(drop));
        // Another thread passes the last output on to logcat.
        std::thread::sleep(std::time::Duration::from_millis(100));
        let process = JValue::Int(std::process::id().cast_signed());
        _ = self.with(|env, _| call!(env, static "android/os/Process", "killProcess", "(I)V", process).map(drop));
    }
}

impl Phone for Activity {
    fn insets(&self) -> Insets {
        let insets = self.with(|env, activity| {
            let window = call!(env, activity, "getWindow", "()Landroid/view/Window;")?.l()?;
            let view = call!(env, &window, "getDecorView", "()Landroid/view/View;")?.l()?;
            let bars = call!(env, &view, "getRootWindowInsets", "()Landroid/view/WindowInsets;")?.l()?;
            let cutout = call!(env, &bars, "getDisplayCutout", "()Landroid/view/DisplayCutout;")?.l()?;
            macro_rules! edge {
                ($of_bars:tt, $of_cutout:tt) => {{
                    let covered = if cutout.is_null() { 0 } else { call!(env, &cutout, $of_cutout, "()I")?.i()? };
                    call!(env, &bars, $of_bars, "()I")?.i()?.max(covered).unsigned_abs()
                }};
            }
            Ok(Insets {
                left: edge!("getSystemWindowInsetLeft", "getSafeInsetLeft"),
                top: edge!("getSystemWindowInsetTop", "getSafeInsetTop"),
                right: edge!("getSystemWindowInsetRight", "getSafeInsetRight"),
                bottom: edge!("getSystemWindowInsetBottom", "getSafeInsetBottom"),
            })
        });
        // A view has no insets until it is on the screen.
        insets.unwrap_or_default()
    }

    fn is_closed(&self) -> bool {
        self.with(|env, activity| call!(env, activity, "isDestroyed", "()Z")?.z()).unwrap_or(false)
    }
}

impl DesktopServices for Activity {
    fn clipboard(&mut self) -> Result<String, String> {
        self.with(|env, activity| {
            let clipboard = clipboard_of(env, activity)?;
            let text = call!(env, &clipboard, "getText", "()Ljava/lang/CharSequence;")?.l()?;
            if text.is_null() { Ok(String::new()) } else { text_of(env, &text) }
        })
    }

    fn set_clipboard(&mut self, text: &str) -> Result<(), String> {
        self.with(|env, activity| {
            let (clipboard, text) = (clipboard_of(env, activity)?, env.new_string(text)?);
            call!(env, &clipboard, "setText", "(Ljava/lang/CharSequence;)V", JValue::Object(&text)).map(drop)
        })
    }

    fn open_url(&mut self, url: &str) -> Result<(), String> {
        let opened = self.with(|env, activity| {
            let (action, url) = (env.new_string("android.intent.action.VIEW")?, env.new_string(url)?);
            let url = call!(env, static "android/net/Uri", "parse", "(Ljava/lang/String;)Landroid/net/Uri;",
                JValue::Object(&url))?
            .l()?;
            let (class, signature) =
                (jni_str!("android/content/Intent"), jni_sig!("(Ljava/lang/String;Landroid/net/Uri;)V"));
            let intent = env.new_object(class, signature, &[JValue::Object(&action), JValue::Object(&url)])?;
            call!(env, activity, "startActivity", "(Landroid/content/Intent;)V", JValue::Object(&intent)).map(drop)
        });
        opened.map_err(|cause| format!("the system has no program for it ({cause})"))
    }
}

fn clipboard_of<'local>(env: &mut Env<'local>, activity: &JObject) -> Result<JObject<'local>, Error> {
    let name = env.new_string("clipboard")?;
    call!(env, activity, "getSystemService", "(Ljava/lang/String;)Ljava/lang/Object;", JValue::Object(&name))?.l()
}

fn text_of(env: &mut Env, object: &JObject) -> Result<String, Error> {
    let text = call!(env, object, "toString", "()Ljava/lang/String;")?.l()?;
    env.cast_local::<JString>(text)?.try_to_string(env)
}
