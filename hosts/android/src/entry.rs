//! The two places at which Android enters this library.
#![allow(unsafe_code)]

use winit::platform::android::activity::AndroidApp;

/// The limits on nested calls assume the 8 MiB of a desktop's main thread, and Rust gives a new thread 2 MiB.
const STACK_BYTES: &str = "8388608";

// SAFETY: the loader calls each function in this section when it loads the library, and this one takes no arguments.
#[unsafe(link_section = ".init_array")]
#[used]
static ON_LOAD: extern "C" fn() = enlarge_stacks;

/// android-activity starts the game's thread with the default size, which Rust reads when it starts its first thread.
extern "C" fn enlarge_stacks() {
    // SAFETY: none of our threads exists yet. Android's own start-up sets variables from this thread too.
    unsafe { std::env::set_var("RUST_MIN_STACK", STACK_BYTES) };
}

// SAFETY: android-activity declares this name with this signature, and nothing else defines it.
#[unsafe(no_mangle)]
fn android_main(app: AndroidApp) {
    crate::run(app);
}
