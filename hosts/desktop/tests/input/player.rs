//! Drives a runtime as a host does.

use moai_script::{Options, Runtime};
use moai_sim::controls::PadControl;
use moai_sim::controls::key_names::key_code;
use moai_sim::input::InputEvent;
use moai_sim::touch::TouchPhase;

/// `note` records its arguments, `watch` has events noted, and `state` describes an action.
const PRELUDE: &str = r#"
    MOAISim.openWindow("test", 1920, 1080)
    device = MOAIInputMgr.device
    local notes = {}
    function note(...)
      local words = {}
      for index = 1, select('#', ...) do
        local value = select(index, ...)
        words[index] = type(value) == "number" and ("%.4g"):format(value) or tostring(value)
      end
      notes[#notes + 1] = table.concat(words, " ")
    end
    function noted(expected)
      local actual = table.concat(notes, "; ")
      notes = {}
      if actual ~= expected then error(("noted %q\n  and not %q"):format(actual, expected)) end
    end
    function watch(...)
      for _, event in ipairs { ... } do input.on(event, function(...) note(event, ...) end) end
    end
    function state(controls, action)
      local words = {}
      for _, query in ipairs { "pressed", "down", "released" } do
        if controls[query](controls, action) then words[#words + 1] = query end
      end
      return table.concat(words, ",")
    end
"#;

pub struct Player {
    pub runtime: Runtime,
}

impl Player {
    /// In a window of 1920 x 1080, with the module in `input`.
    pub fn new(code: &str) -> Self {
        Self::without_module(&format!("input = require 'moai.input' {code}"))
    }

    pub fn without_module(code: &str) -> Self {
        let mut player = Self { runtime: Runtime::new(&Options { strict: true, ..Options::default() }).unwrap() };
        player.run(PRELUDE).run(code).runtime.start();
        player
    }

    #[track_caller]
    pub fn run(&mut self, code: &str) -> &mut Self {
        self.runtime.run_code(code);
        assert!(!self.runtime.has_failed(), "{code}");
        self
    }

    /// Runs one step with these events.
    pub fn step(&mut self, events: impl IntoIterator<Item = InputEvent>) -> &mut Self {
        events.into_iter().for_each(|event| self.runtime.push_input(event));
        self.runtime.step();
        self
    }

    pub fn wait(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.runtime.step());
        self
    }

    /// Checks all that has been noted since the last check.
    #[track_caller]
    pub fn noted(&mut self, expected: &str) -> &mut Self {
        self.run(&format!("noted [[{expected}]]"))
    }

    #[track_caller]
    pub fn sees(&mut self, expressions: &str, expected: &str) -> &mut Self {
        self.run(&format!("note({expressions})")).noted(expected)
    }

    #[track_caller]
    pub fn is_refused(&mut self, code: &str, message: &str) -> &mut Self {
        self.sees(&format!("select(2, pcall(function() {code} end))"), &format!("(command line):1: {message}"))
    }
}

pub fn press(name: &str) -> InputEvent {
    InputEvent::Key { code: key_code(name).unwrap(), down: true }
}

pub fn release(name: &str) -> InputEvent {
    InputEvent::Key { code: key_code(name).unwrap(), down: false }
}

pub fn pad(pad: u8, control: PadControl, value: f32) -> InputEvent {
    InputEvent::PadInput { pad, control, value }
}

pub fn touch(finger: u64, phase: TouchPhase, x: i32, y: i32) -> InputEvent {
    InputEvent::Touch { finger, phase, x: x as f32, y: y as f32 }
}
