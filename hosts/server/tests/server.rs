//! `moai-server` itself. What it shares with `moai-host` is tested there.

#[allow(dead_code, reason = "only a part of this is used here")]
#[path = "../../desktop/tests/support/process.rs"]
mod process;

use std::process::Command;

use process::{Process, folder_with, run};

const SERVER: &str = env!("CARGO_BIN_EXE_moai-server");

#[test]
fn it_serves_unless_it_is_sent_to_a_server() {
    let folder = folder_with(&[("main.lua", include_bytes!("../../desktop/tests/network/scripts/echo.lua"))]);
    let mut server = Process::start(Command::new(SERVER).current_dir(&folder).args(["--bind=127.0.0.1", "--port=0"]));
    let (address, key) = (server.logged("listening on "), server.logged("public key "));
    let client = run(Command::new(SERVER).current_dir(&folder).args(["--connect", &address, "--server-key", &key]));
    assert_eq!((client.status, client.stdout.as_str(), client.stderr.as_str()), (Some(0), "ready\necho ok\n", ""));
    server.signal("TERM");
    assert_eq!(server.finish().status, Some(0));
}

#[test]
fn a_flag_that_is_appended_overrides_that_of_an_entry_point() {
    let folder = folder_with(&[("main.lua", b"print(arg[1]) os.exit()")]);
    let flags = ["--bind=127.0.0.1", "--port=0", "--dir=nowhere", "main.lua", "--dir=.", "--", "docks"];
    let outcome = run(Command::new(SERVER).current_dir(&folder).args(flags));
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "docks\n"), "{outcome:?}");
}

#[test]
fn it_refuses_to_draw() {
    assert_eq!(run(Command::new(SERVER).args(["--offscreen", "-s", ""])).status, Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn it_links_to_no_display_or_audio_library() {
    let libraries = run(Command::new("ldd").arg(SERVER)).stdout;
    assert!(libraries.contains("libc."), "{libraries}");
    for unwanted in ["libGL", "libEGL", "libX", "libxcb", "libwayland", "libasound"] {
        assert!(!libraries.contains(unwanted), "{libraries}");
    }
}
