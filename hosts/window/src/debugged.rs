//! The event loop under a debugger.
//!
//! A game may stop in the middle of a frame, and its window must go on answering the system. winit's loop cannot be
//! entered from one of its own callbacks, so here the frames run between those callbacks.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use moai_script::Debugger;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::App;

/// Keeps the events that a paused game must still get.
#[derive(Default)]
struct Paused {
    window: Weak<Window>,
    events: Vec<WindowEvent>,
    has_freed_pointer: bool,
}

impl ApplicationHandler for Paused {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        use WindowEvent::*;
        match &event {
            KeyboardInput { event, .. } if event.state.is_pressed() => return,
            MouseInput { state, .. } if state.is_pressed() => return,
            KeyboardInput { .. } | MouseInput { .. } => {}
            // Only the last of each of these matters.
            CloseRequested | Focused(_) | ModifiersChanged(_) | Occluded(_) | Resized(_) => {
                self.events.retain(|other| std::mem::discriminant(other) != std::mem::discriminant(&event));
            }
            _ => return,
        }
        self.events.push(event);
    }
}

pub(super) fn run(events: EventLoop<()>, app: &mut App, debugger: &Debugger) {
    let (events, paused) = (Rc::new(RefCell::new(events)), Rc::new(RefCell::new(Paused::default())));
    let (own_events, own_paused) = (Rc::clone(&events), Rc::clone(&paused));
    debugger.while_paused(Some(Box::new(move || serve_window(&own_events, &mut own_paused.borrow_mut()))));
    loop {
        let deadline = app.running.as_ref().and_then(|running| running.game.deadline());
        let wait = deadline.map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(Instant::now()));
        if let PumpStatus::Exit(_) = events.borrow_mut().pump_app_events(Some(wait), app) {
            break;
        }
        let Some(running) = &mut app.running else { break };
        paused.borrow_mut().window = running.screen.as_ref().map(|screen| screen.weak_window()).unwrap_or_default();
        running.run_frame_if_due();
        let Paused { events: missed, has_freed_pointer, .. } = std::mem::take(&mut *paused.borrow_mut());
        running.screen.iter_mut().filter(|_| has_freed_pointer).for_each(|screen| screen.note_free_pointer());
        missed.into_iter().for_each(|event| running.handle(event));
    }
    // The game's GL objects must go before the display does.
    app.shut_down();
    debugger.while_paused(None);
}

/// Returns false once the user has closed the window.
fn serve_window(events: &RefCell<EventLoop<()>>, paused: &mut Paused) -> bool {
    if let Some(window) = paused.window.upgrade().filter(|_| !std::mem::replace(&mut paused.has_freed_pointer, true)) {
        _ = window.set_cursor_grab(CursorGrabMode::None);
        window.set_cursor_visible(true);
    }
    // A restart with F5 and the shutdown run within a callback.
    if let Ok(mut events) = events.try_borrow_mut() {
        events.pump_app_events(Some(Duration::ZERO), paused);
    }
    !paused.events.contains(&WindowEvent::CloseRequested)
}
