//! Lets the simulation and the renderer call scripts.

use glam::UVec2;
use moai_render::{Graphics, Stage};
use moai_sim::geometry::Rect;
use moai_sim::input::InputEvent;
use moai_sim::scene::deck::Deck;
use moai_sim::{Event, Host, Id, Phase, World};

use crate::classes::gfx_device::MOAIGfxDevice;
use crate::lifetime::holds::Slot;
use crate::vm::{Caller, Cx, Kind, Local};

impl Cx {
    /// Calls a function that an object holds, if it holds one, and leaves `N` results on the stack.
    pub(crate) fn call_held<const N: usize>(
        &mut self,
        owner: Id,
        slot: impl Into<Slot>,
        push_arguments: impl FnOnce(&mut Self),
    ) -> Option<[Local; N]> {
        let slot = slot.into();
        let function = self.held(owner, slot);
        if self.kind(function) != Kind::Function {
            return None;
        }
        self.unless_barred(Caller::Listener(owner, slot), |cx| cx.call(function, push_arguments))
    }

    /// Calls a function that an object holds, for its effect.
    pub(crate) fn fire(&mut self, owner: Id, slot: impl Into<Slot>, push_arguments: impl FnOnce(&mut Self)) {
        self.scope(|cx| _ = cx.call_held::<0>(owner, slot, push_arguments));
    }

    /// Calls a script deck's callback that returns a rectangle.
    pub(crate) fn ask_for_rect(&mut self, deck: Id, event: Event, index: Option<u32>) -> Option<Rect> {
        self.scope(|cx| {
            let corners: [_; 4] =
                cx.call_held(deck, event, |cx| index.into_iter().for_each(|index| _ = cx.push(index)))?;
            let [x0, y0, x1, y1] = corners.map(|value| cx.number(value).unwrap_or(0.0) as f32);
            Some(Rect::new(x0, y0, x1, y1))
        })
    }
}

impl Host for Cx {
    #[inline]
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn notify(&mut self, source: Id, event: Event, args: &[f64]) {
        if event == Event::STOP {
            self.note_stop(source);
        }
        if !self.world.listens(source, event) {
            return;
        }
        // A deck's callbacks are the only ones that are not told whose they are.
        let passes_source = self.world.get::<Deck>(source).is_none();
        if !passes_source && self.outside.skips_draw_callbacks {
            return;
        }
        self.fire(source, event, |cx| {
            if passes_source {
                cx.push(source);
            }
            for &number in args {
                cx.push(number);
            }
        });
    }

    fn resume(&mut self, coroutine: Id, dt: f32) {
        self.resume_action(coroutine, dt);
    }

    fn collide(&mut self, phase: u32, fixture: Id, other: Id, arbiter: Id) {
        self.fire(fixture, Event::CALLBACK, |cx| {
            cx.push(phase);
            [fixture, other, arbiter].into_iter().for_each(|object| _ = cx.push(object));
        });
    }

    fn complain(&mut self, text: &str) {
        if self.log.strict { self.log.error(text) } else { self.log.warn("", &crate::bind::Warning::new(text)) }
    }

    fn input(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::JobDone => self.complete_job(),
            InputEvent::Console(ref line) => self.run_console_line(line),
            InputEvent::GameServer(ref json) => self.announce_game_server(json),
            InputEvent::Network => self.report_network_event(),
            InputEvent::Resize { width, height } => {
                self.graphics.canvas = UVec2::new(width, height);
                let device = self.fixtures.gfx_device;
                self.fire(device, MOAIGfxDevice::EVENT_RESIZE, |cx| _ = (cx.push(width), cx.push(height)));
            }
            _ => crate::classes::input::report(self, event),
        }
        self.report_to_input_module(event);
    }

    fn notice(&mut self, notice: moai_sim::controls::Notice) {
        self.report_notice(notice);
    }

    fn end_phase(&mut self, phase: Phase) {
        self.tools.meter.end(phase.into());
        if phase == Phase::Nodes {
            let nodes_updated = self.world.nodes_updated();
            self.tools.meter.count_step(nodes_updated);
        }
    }

    fn deck_rect(&mut self, deck: Id, index: u32) -> Option<Rect> {
        self.ask_for_rect(deck, Event::DECK_RECT, Some(index))
    }
}

impl Stage for Cx {
    fn scene(&mut self) -> (&World, &mut Graphics) {
        let state = &mut **self;
        (&state.world, &mut state.graphics)
    }
}
