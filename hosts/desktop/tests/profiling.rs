//! `--profile`, `--memory-report` and their console commands.

mod support;

use std::fs;
use std::path::Path;

use serde_json::Value;
use support::{Outcome, Process, folder_with, host, run, suites_folder};

/// Defines `spin`, which keeps the processor busy for some seconds.
const SPIN: &str = "local function spin(seconds) local stop, x = os.clock() + seconds, 1 \
    repeat for _ = 1, 20000 do x = (x + 0.3) / 1.3 end until os.clock() > stop return x end";

/// Each stack's names, the outermost first, and its share of the time.
struct Profile(Vec<(Vec<String>, f64)>);

impl Profile {
    fn read(path: impl AsRef<Path>) -> Self {
        let file: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let (frames, profile) = (&file["shared"]["frames"], &file["profiles"][0]);
        let list = |value: &Value| value.as_array().unwrap().clone();
        let name = |position: &Value| frames[position.as_u64().unwrap() as usize]["name"].as_str().unwrap().to_owned();
        let stacks = list(&profile["samples"]).into_iter().map(|stack| list(&stack).iter().map(name).collect());
        let share = |weight: Value| weight.as_f64().unwrap() / profile["endValue"].as_f64().unwrap();
        Self(stacks.zip(list(&profile["weights"]).into_iter().map(share)).collect())
    }

    fn share_where(&self, is_counted: impl Fn(&[String]) -> bool) -> f64 {
        self.0.iter().filter(|(stack, _)| is_counted(stack)).map(|(_, share)| share).sum()
    }

    fn has(&self, path: &str) -> bool {
        self.0.iter().any(|(stack, _)| stack.join(" > ").contains(path))
    }
}

fn game(source: &str) -> tempfile::TempDir {
    folder_with(&[("main.lua", format!("{SPIN}\n{source}").as_bytes())])
}

fn succeeds(folder: &Path, flags: &[&str]) -> Outcome {
    let outcome = run(host().current_dir(folder).args(flags));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome
}

fn type_into(folder: &Path, flags: &[&str], input: &str) -> Outcome {
    let mut process = Process::start_fed(host().current_dir(folder).arg("--console").args(flags));
    process.feed(input);
    process.child.stdin = None;
    process.finish()
}

#[test]
fn known_shares_of_work_are_reported() {
    // The profiler follows real time and the script the processor's, and they differ on a busy machine.
    const MARGIN: f64 = 0.1;
    let (folder, scene) = (folder_with(&[]), suites_folder().join("bench/profiler.lua"));
    let flags = ["--headless", "--frames", "1000", "--profile", "p.json", scene.to_str().unwrap(), "--", "500"];
    let outcome = succeeds(folder.path(), &flags);
    let seconds: serde_json::Map<_, _> = serde_json::from_str(outcome.stdout.split('\t').next().unwrap()).unwrap();
    let total: f64 = seconds.values().filter_map(Value::as_f64).sum();
    let mut profile = Profile::read(folder.path().join("p.json"));
    profile.0.retain(|(stack, _)| stack[0] != "[loading]");
    for (kind, time) in &seconds {
        let is_of_kind = |stack: &[String]| match stack.iter().rfind(|&name| seconds.contains_key(name)) {
            Some(name) => name == kind,
            None => kind == "no Lua" && stack.len() == 1,
        };
        let sampled = profile.share_where(is_of_kind) / profile.share_where(|_| true);
        let truth = time.as_f64().unwrap() / total;
        assert!(sampled > 0.0 && (sampled - truth).abs() < MARGIN, "{kind}: {sampled}, not {truth}\n{outcome:?}");
    }
    for path in
        ["Measure > hotLoop > inlinedTwice", "Measure > inCoroutine", "fastPath > MOAITransform:setLoc", "[nodes]"]
    {
        assert!(profile.has(path), "{path}: {:?}", profile.0);
    }
    assert_eq!(outcome.stderr.lines().filter(|line| line.contains('%')).count(), 10, "{outcome:?}");
}

#[test]
fn samples_have_their_phase_and_the_time_between_frames_has_none() {
    let source = "local node = MOAIScriptNode.new()
        local function inNode() spin(0.002) end
        node:setCallback(inNode)
        local function inAction()
          for _ = 1, 60 do spin(0.002) node:scheduleUpdate() coroutine.yield() end
          os.exit()
        end
        Thread = MOAICoroutine.new()
        Thread:run(inAction)";
    let folder = game(source);
    succeeds(folder.path(), &["--headless", "--profile", "p.json"]);
    let profile = Profile::read(folder.path().join("p.json"));
    assert!(profile.has("[actions] > inAction > spin") && profile.has("[nodes] > inNode > spin"), "{:?}", profile.0);
    assert!(profile.share_where(|stack| stack.contains(&"spin".into())) > 0.6, "{:?}", profile.0);
}

#[test]
fn a_loop_that_is_not_compiled_is_listed_with_its_reason() {
    let source = "local function adder(n)
          return function() return n end
        end
        for n = 1, 300000 do Last = adder(n) end
        spin(0.01)";
    let log = succeeds(game(source).path(), &["--profile", "p.json"]).stderr;
    assert!(log.ends_with("gave up on:\n  main.lua:5: it makes a closure, at main.lua:3\n"), "{log}");
}

#[test]
fn an_outer_loop_has_the_reason_that_lies_past_its_inner_loop() {
    let source = "local list = { string.byte(string.rep('a', 100), 1, -1) } for n = 1, 200000 do
          for _, m in ipairs(list) do Sum = n + m end
          Last = function() return n end
        end";
    let log = succeeds(game(source).path(), &["--profile", "p.json"]).stderr;
    assert!(log.ends_with("gave up on:\n  main.lua:2: it makes a closure, at main.lua:4\n"), "{log}");
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_game_runs() {
    let folder = game("print 'ran'");
    for file in ["no/such/folder.json", ".", "main.lua"] {
        let outcome = run(host().current_dir(&folder).args(["--profile", file]));
        assert_eq!((outcome.status, &*outcome.stdout), (Some(2), ""), "{outcome:?}");
        assert!(outcome.stderr.starts_with("error: cannot write the profile to '"), "{outcome:?}");
    }
    // The script is intact, and a profile may replace an older one.
    for _ in 0..2 {
        assert_eq!(succeeds(folder.path(), &["--profile", "p.json"]).stdout, "ran\n");
        Profile::read(folder.path().join("p.json"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_with_the_summary() {
    let short = game("spin(0.05)");
    let outcome = run(host().current_dir(short.path()).args(["--profile", "/dev/full"]));
    let has_both = outcome.stderr.contains("spin  main.lua:1") && outcome.stderr.contains("error: cannot write");
    assert!(outcome.status == Some(1) && has_both, "{outcome:?}");
}

#[test]
fn the_console_starts_and_stops_a_profile() {
    let folder = game("function Before() spin(0.05) end\nfunction During() spin(0.05) end");
    let input = "profile.stop\nprofile.start no/such\nBefore()\nprofile.start\nprofile.start\nDuring()\nprofile.stop
        Before()\nprofile.start second.json\nBefore()\n";
    let outcome = type_into(folder.path(), &[], input);
    for text in ["no profile is being taken", "cannot write the profile", "is being taken; profile.stop ends it"] {
        assert!(outcome.status == Some(0) && outcome.stderr.contains(text), "{text}: {outcome:?}");
    }
    let [first, second] = ["profile.json", "second.json"].map(|name| Profile::read(folder.path().join(name)));
    assert!(first.has("During > spin") && !first.has("Before"), "{:?}", first.0);
    assert!(second.has("Before > spin") && !second.has("During"), "{:?}", second.0);
}

#[test]
fn the_memory_report_has_the_lines_of_what_is_alive() {
    let source = "local function point(n) return { n } end
        Kept, Weak = {}, setmetatable({}, { __mode = 'v' })
        collectgarbage 'stop'
        for n = 1, 5000 do
          Kept[n] = point(n)
          Weak[n] = { n }
        end
        for n = 1, 700 do Kept[-n] = function() return n end end
        for n = 1, 300 do Kept[n + 0.5] = MOAIProp.new() end
        for n = 1, 200 do Kept[n + 0.25] = loadstring('return ' .. n) end";
    for flags in [&["--memory-report"][..], &["--memory-report", "--max-lua-memory", "64", "--profile", "p.json"]] {
        let log = succeeds(game(source).path(), flags).stderr;
        let has = |place, what| log.lines().any(|line| line.contains(place) && line.contains(what));
        assert!(has("main.lua:2 ", " 5000 table") && has("main.lua:9 ", " 700 function"), "{log}");
        assert!(has("main.lua:10 ", " 300 MOAIProp") && !has("main.lua:7 ", "table"), "{log}");
        assert!(has("main.lua:11 ", " 200 bytecode"), "{log}");
    }
}

#[test]
fn the_console_tracks_objects_from_when_it_is_asked_to() {
    let folder = game("function Make() local all = {} for n = 1, 100 do all[n] = {} end return all end");
    let input = "memory.report\nA = Make()\nmemory.start\nB = Make()\nmemory.report\nmemory.stop\n";
    let log = type_into(folder.path(), &[], input).stderr;
    assert!(log.starts_with("objects are not being tracked") && log.contains("main.lua:2  101 table"), "{log}");
    assert_eq!(log.matches("memory: ").count(), 1, "{log}");
}

#[test]
fn neither_a_recording_nor_its_replay_is_changed() {
    let source = "local set, weak = {}, setmetatable({}, { __mode = 'k' })
        MOAICoroutine.new():run(function()
          for step = 1, 60 do
            spin(0.001)
            for n = 1, 2000 do weak[{}] = n end
            set[{}], set[function() return step end] = step, -step
            coroutine.yield()
          end
          local order, count = {}, 0
          for _, value in pairs(set) do order[#order + 1] = value end
          for _ in pairs(weak) do count = count + 1 end
          print(table.concat(order, ' '), count, math.random(1e6))
          os.exit()
        end)";
    let (folder, profiled) = (game(source), ["--profile", "p.json", "--memory-report"]);
    let input = "profile.start typed.json\nmemory.start\nmemory.report\n";
    let recorded = type_into(folder.path(), &["--headless", "--record", "a.rec"], input);
    assert!(recorded.stderr.contains("written to"), "{recorded:?}");
    fs::remove_file(folder.path().join("typed.json")).unwrap();
    let replayed = succeeds(folder.path(), &["--headless", "--replay", "a.rec"]);
    assert_eq!((&replayed.stdout, &*replayed.stderr), (&recorded.stdout, ""));
    assert!(!folder.path().join("typed.json").exists());

    let recorded = succeeds(folder.path(), &["--frames", "100", "--record", "b.rec"]);
    let replayed = succeeds(folder.path(), &[&["--headless", "--replay", "b.rec"][..], &profiled].concat());
    assert!(replayed.stdout == recorded.stdout && replayed.stderr.starts_with("profile: "), "{replayed:?}");
}

#[test]
fn a_profile_and_the_tracking_of_objects_go_on_after_a_restart() {
    let source = "local version = io.open('version.txt'):read '*a'
        Kept = {} for n = 1, 100 * version do Kept[n] = {} end
        local function first() spin(0.05) end
        local function second() spin(0.05) end
        MOAICoroutine.new():run(function()
          if version == '1' then first() print 'waiting' end
          repeat coroutine.yield() until version == '2' and io.open 'live.txt'
          second()
          os.exit()
        end)";
    let folder = game(source);
    fs::write(folder.path().join("version.txt"), "1").unwrap();
    let flags = ["--headless", "--watch", "--profile", "p.json", "--memory-report"];
    let mut process = Process::start(host().current_dir(&folder).args(flags));
    process.expect("waiting");
    fs::write(folder.path().join("version.txt"), "2").unwrap();
    process.logged("restarted, ");
    fs::write(folder.path().join("live.txt"), "").unwrap();
    let (log, profile) = (process.finish().stderr, Profile::read(folder.path().join("p.json")));
    assert!(profile.has("first > spin") && profile.has("second > spin"), "{:?}", profile.0);
    // `--watch` makes a few tables of its own on that line.
    let has_new_tables = (201..210).any(|count| log.contains(&format!(" {count} table")));
    assert!(log.matches("profile: ").count() == 1 && has_new_tables, "{log}");
}

#[test]
fn sampling_survives_errors_deep_stacks_and_code_that_comes_and_goes() {
    let source = "local function dive(depth, ...) return depth == 0 and error 'bottom' or 1 + dive(depth - 1, ...) end
        local stop, round = os.clock() + 1, 0
        while os.clock() < stop do
          round = round + 1
          coroutine.wrap(function()
            pcall(dive, round % 500 == 0 and 1e6 or round % 200, round)
            loadstring('local sum = 0 for n = 1, 200 do sum = sum + n end', '=chunk' .. round)()
            Text = setmetatable({}, { __index = function() return string.gsub('abc', '.', function() end) end }).field
            coroutine.yield()
          end)()
          if round % 2000 == 0 then jit.flush() end
        end";
    succeeds(game(source).path(), &["--profile", "p.json", "--memory-report"]);
}
