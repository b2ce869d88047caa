//! The generated files match the declarations.

use moai_script::reference;

#[test]
fn the_reference_is_current() {
    assert!(include_str!("../../../../docs/lua-api.md") == reference::markdown(), "run scripts/docs");
}

#[test]
fn the_annotations_are_current() {
    assert!(include_str!("../../../../lua/annotations/moai.lua") == reference::annotations(), "run scripts/docs");
}
