//! Compares text in many scripts with what Pango makes of it, in the fonts that `scripts/setup test` installs.
#![cfg(target_os = "linux")]

mod support;

use std::process::Command;

use serde_json::Value;
use support::{folder_with, host, run};

const WIDTHS: [u32; 3] = [250, 435, 600];
const FALLBACKS: [&str; 4] = ["Noto Sans Hebrew", "Noto Sans Arabic", "IPAPGothic", "Noto Color Emoji"];

/// Prints the first byte of each cluster, line by line and from left to right.
const SCRIPT: &str = r#"
    local fonts = {}
    for number = 3, #arg do
      fonts[number - 2] = MOAIFont.new()
      fonts[number - 2]:load(arg[number])
    end
    local box = MOAITextBox.new()
    box:setFont(fonts[1])
    fonts[1]:setFallbacks { unpack(fonts, 2) }
    box:setTextSize(24)
    box:setRect(0, 0, tonumber(arg[2]), 1000)
    box:setString(arg[1])
    local _, height, lines = box:measure()
    for line = 1, lines do
      local starts = {}
      for x = 0.25, tonumber(arg[2]), 0.5 do
        local _, index = box:getIndexAt(x, (line - 0.5) * height / lines)
        if index and starts[#starts] ~= index - 1 then starts[#starts + 1] = index - 1 end
      end
      print(table.concat(starts, " "))
    end"#;

fn font_file(family: &str) -> String {
    let found = run(Command::new("fc-list").args([&format!("{family}:style=Regular"), "--format=%{file}\n"]));
    found.stdout.lines().min().unwrap_or_else(|| panic!("the font {family} is not installed")).into()
}

fn ours(text: &str, families: &[&str], width: u32) -> Vec<Vec<usize>> {
    let folder = folder_with(&[("main.lua", SCRIPT.as_bytes())]);
    let mut command = host();
    command.current_dir(&folder).args(["--strict", "main.lua", "--", text, &width.to_string()]);
    let outcome = run(command.args(families.iter().map(|family| font_file(family))));
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.lines().map(|line| line.split(' ').map(|byte| byte.parse().unwrap()).collect()).collect()
}

fn pangos(text: &str, families: &[&str], width: u32) -> Vec<Vec<usize>> {
    let folder = folder_with(&[]);
    let mut command = Command::new("pango-view");
    command.current_dir(&folder).env("LC_ALL", "C.UTF-8").args([
        "-q",
        "--dpi=72",
        "--hinting=none",
        "--subpixel-positions",
    ]);
    // Pango finds the emoji's font itself. If that is named, it takes digits and spaces from there too.
    let families: Vec<_> = families.iter().copied().filter(|family| !family.contains("Emoji")).collect();
    command.args([format!("--font={} 24px", families.join(",")), format!("--width={width}"), format!("--text={text}")]);
    assert_eq!(run(command.args(["--output=text.png", "--serialize-to=text.json"])).status, Some(0));
    let layout: Value = serde_json::from_slice(&std::fs::read(folder.path().join("text.json")).unwrap()).unwrap();
    let list = |value: &Value| value.as_array().unwrap().clone();
    let clusters = |run: Value| {
        let glyphs = list(&run["glyphs"]).into_iter();
        glyphs.map(move |glyph| (run["offset"].as_u64().unwrap() + glyph["log-cluster"].as_u64().unwrap()) as usize)
    };
    let starts = |line: Value| list(&line["runs"]).into_iter().flat_map(clusters).collect();
    list(&layout["output"]["lines"]).into_iter().map(starts).collect()
}

#[track_caller]
fn assert_agrees(text: &str, families: &[&str]) {
    for width in WIDTHS {
        let (ours, pangos) = (ours(text, families, width), pangos(text, families, width));
        // Pango gives a mark a cluster of its own, and keeps the space at which a line breaks.
        let compared = |lines: &[Vec<usize>]| -> Vec<Vec<usize>> {
            let is_compared =
                |byte: &usize| !text[*byte..].starts_with(' ') && ours.iter().any(|line| line.contains(byte));
            let mut lines: Vec<Vec<_>> =
                lines.iter().map(|line| line.iter().copied().filter(is_compared).collect()).collect();
            lines.iter_mut().for_each(Vec::dedup);
            lines
        };
        assert_eq!(compared(&ours), compared(&pangos), "at a width of {width}");
        assert!(3 * ours.concat().len() > text.chars().count());
    }
}

#[test]
fn japanese() {
    assert_agrees(
        "勇者よ、よく来た。「北の洞窟」には、古いドラゴンが眠っているという。気をつけて行きなさい！",
        &["IPAGothic"],
    );
}

#[test]
fn arabic() {
    assert_agrees("مرحبا بك أيها البطل، لقد وجدت 25 قطعة ذهبية في الكهف قرب القرية القديمة.", &["Noto Sans Arabic"]);
}

#[test]
fn hindi() {
    assert_agrees("नमस्ते योद्धा! प्राचीन किले में तुम्हारा स्वागत है, कृपया दरवाज़े की चाबी ढूँढो।", &["Noto Sans Devanagari"]);
}

#[test]
fn thai() {
    assert_agrees("ยินดีต้อนรับสู่หมู่บ้านของเรา ผู้กล้าต้องเดินทางไปทางทิศเหนือเพื่อตามหาเสือที่หลับอยู่", &["Noto Sans Thai"]);
}

#[test]
fn mixed_scripts_with_emoji() {
    let text = "Level 3: שלום עולם and 世界 👨\u{200d}👩\u{200d}👧 🇯🇵 👍🏽 ❤\u{fe0f} done, then العربية (12) end.";
    assert_agrees(text, &[&["Noto Sans"], &FALLBACKS[..]].concat());
}

/// Runs Lua with `measure(text, setUp)`, which returns a label's width in a font.
fn check_widths(family: &str, assertions: &str) {
    let prelude = format!(
        "local function measure(text, setUp)
          local font, label = MOAIFont.new(), MOAITextLabel.new()
          font:load {:?}
          label:setFont(font)
          label:setTextSize(100)
          label:setString(text)
          if setUp then setUp(font, label:getStyle()) end
          return (label:measure())
        end ",
        font_file(family)
    );
    let outcome = support::run_script(&(prelude + assertions), &["--strict"]);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
}

#[test]
fn latin_is_kerned_by_gpos_unless_the_font_is_told_not_to() {
    check_widths("Noto Sans", "assert(measure('AVATAR', function(font) font:setFlags(0) end) - measure 'AVATAR' > 15)");
}

#[test]
fn a_variable_font_has_its_weights() {
    let assertions =
        "local function at(weight) return measure('Weight', function(_, style) style:setWeight(weight) end) end
        assert(at(100) < at(400) and at(400) == at() and at(400) < at(650) and at(650) < at(900))";
    check_widths("Inter", assertions);
}

#[test]
fn an_emoji_is_drawn_in_its_colours() {
    let script = format!(
        "MOAISim.openWindow('emoji', 64, 64)
        local layer, viewport, label = MOAILayer.new(), MOAIViewport.new(), MOAITextLabel.new()
        local font, emoji = MOAIFont.new(), MOAIFont.new()
        viewport:setSize(64, 64) viewport:setScale(64, -64) layer:setViewport(viewport) layer:insertProp(label)
        MOAIRenderMgr.setRenderTable {{ layer }}
        emoji:load {:?} font:loadBuiltIn() font:setFallbacks {{ emoji }}
        label:setFont(font) label:setTextSize(40) label:setAlignment(1, 1) label:setString '❤\\u{{fe0f}}'",
        font_file("Noto Color Emoji")
    );
    let folder = folder_with(&[("main.lua", script.as_bytes())]);
    let outcome =
        run(host().current_dir(&folder).args(["--strict", "--offscreen", "--frames=2", "--screenshot=out.png"]));
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let [red, green, blue] = support::pictures::open(&folder.path().join("out.png")).get_pixel(32, 34).0;
    assert!(red > 200 && green < 100 && blue < 100, "{red} {green} {blue}");
}

#[test]
fn a_missing_glyph_does_not_end_a_strict_game() {
    let script = "label = MOAITextLabel.new() label:setTextSize(12) label:setString '世'";
    let outcome = run(host().args(["--strict", "--headless", "--frames=2", "-s", script]));
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert!(outcome.stderr.contains("has no glyph for '世'"), "{}", outcome.stderr);
}
