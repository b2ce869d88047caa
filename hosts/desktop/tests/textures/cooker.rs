//! The files that the cooker writes, and its cache.

use std::fs;
use std::num::NonZeroUsize;

use moai_cook::{Cooked, Family, Settings};

use crate::rig::{picture, settings, test_card};
use crate::support::folder_with;

fn contents(cooked: &Cooked) -> Vec<(String, Vec<u8>)> {
    cooked.siblings.iter().map(|(name, path)| (name.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn siblings_are_whole_ktx2_files_that_do_not_depend_on_the_threads() {
    let cook = |threads| {
        let folder = folder_with(&[("a.png", &test_card(true))]);
        let settings =
            Settings { threads: NonZeroUsize::new(threads).unwrap(), ..settings(folder.path(), &Family::ALL) };
        let mut shares = Vec::new();
        let cooked = moai_cook::cook(&[picture(folder.path(), "a.png")], &settings, |share| shares.push(share));
        assert!(shares.is_sorted() && shares[0] < 0.9 && *shares.last().unwrap() > 0.999);
        contents(&cooked.unwrap())
    };
    let siblings = cook(1);
    assert!(siblings == cook(5));
    assert_eq!(
        siblings.iter().map(|it| &*it.0).collect::<Vec<_>>(),
        ["a.png.bc7.ktx2", "a.png.astc.ktx2", "a.png.etc2.ktx2"]
    );
    for (_, bytes) in siblings {
        let file = ktx2::Reader::new(bytes).unwrap();
        let lengths: Vec<_> = file.levels().map(|level| level.data.len() / 16).collect();
        assert_eq!(lengths, [26 * 17, 13 * 9, 7 * 4, 3 * 2, 2, 1, 1]);
        assert_eq!(file.is_alpha_premultiplied(), Some(true));
    }
}

#[test]
fn the_cache_goes_by_content_and_mends_itself() {
    let card = test_card(false);
    let folder = folder_with(&[("a.png", &card), ("b.png", &card), ("cache/notes.txt", b"mine")]);
    let cook = |names: &[&str], max_size| {
        let pictures: Vec<_> = names.iter().map(|name| picture(folder.path(), name)).collect();
        moai_cook::cook(&pictures, &Settings { max_size, ..settings(folder.path(), &[Family::Etc2]) }, |_| {}).unwrap()
    };
    let first = cook(&["a.png"], None);
    let expected = contents(&first);
    assert_eq!((first.reused, cook(&["b.png", "a.png"], Some(4096)).reused), (0, 2));

    fs::write(&first.siblings[0].1, &expected[0].1[..900]).unwrap();
    let mended = cook(&["a.png"], None);
    assert!(mended.reused == 0 && contents(&mended) == expected);

    assert_eq!(cook(&["a.png"], Some(32)).reused, 0);
    fs::write(folder.path().join("a.png"), test_card(true)).unwrap();
    assert_eq!(cook(&["a.png"], Some(32)).reused, 0);
    assert_eq!(fs::read_dir(folder.path().join("cache")).unwrap().count(), 2, "the latest entry, and the notes");
}

#[test]
fn a_picture_that_cannot_be_decoded_is_named_and_the_rest_are_cooked() {
    let card = test_card(false);
    let files: [(_, &[u8]); _] = [("empty.png", b""), ("half.png", &card[..300]), ("whole.png", &card)];
    let folder = folder_with(&files);
    let pictures = files.map(|(name, _)| picture(folder.path(), name));
    let cooked = moai_cook::cook(&pictures, &settings(folder.path(), &[Family::Etc2]), |_| {}).unwrap();
    assert_eq!(cooked.unreadable.iter().map(|it| &*it.0).collect::<Vec<_>>(), ["empty.png", "half.png"]);
    assert_eq!((cooked.pictures, &*cooked.siblings[0].0), (1, "whole.png.etc2.ktx2"));
}
