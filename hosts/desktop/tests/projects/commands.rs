use crate::support::{folder_with, host, run};

#[test]
fn a_script_or_a_game_with_a_commands_name_still_runs() {
    let folder = folder_with(&[("new/main.lua", b"print('folder', ...)"), ("test", b"print('file', arg[1])")]);
    let printed = |arguments: &[&str]| run(host().current_dir(&folder).args(arguments)).stdout;
    assert_eq!(printed(&["new"]), "folder\n");
    assert_eq!(printed(&["test", "--frames", "1", "--", "one"]), "file\tone\n");
    assert_eq!(printed(&["new", "test"]), "folder\nfile\tnil\n");
    assert!(printed(&["new", "other"]).starts_with("Made other."));
}

#[test]
fn beside_a_project_file_the_command_wins() {
    let folder = folder_with(&[("new/main.lua", b"print 'folder'"), ("moai.toml", b"")]);
    let outcome = run(host().current_dir(&folder).arg("new"));
    assert!(outcome.status == Some(2) && outcome.stderr.contains("moai-host new <NAME>"), "{outcome:?}");
    assert_eq!(run(host().current_dir(&folder).arg("./new")).stdout, "folder\n");
}

#[test]
fn the_help_lists_the_commands() {
    assert!(run(host().arg("--help")).stdout.contains("\n  new      Make a folder"));
}
