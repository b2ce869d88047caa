//! Threads that Rust resumes, with an embedder that has no objects.

use moai_vm::{
    Class, Cx, Embedder, Fallible, Function, Interrupter, Local, Outcome, Resumed, Thread, Type, Vm, Warning,
};

#[derive(Default)]
struct State {
    thread: Thread,
}

impl Embedder for State {
    type ObjectId = slotmap::DefaultKey;
    type PrivateKey = &'static str;
    const ERROR_HANDLER: &'static str = "describeError";
    const WRONG_CLASS: u32 = 0;
    const WRONG_TYPE: u32 = 1;

    fn new_object_id(&mut self) -> Self::ObjectId {
        Default::default()
    }

    fn has_object(&self, _: Self::ObjectId) -> bool {
        false
    }

    fn construct(cx: &mut Cx<Self>, _: &'static Class<Self>) -> Local {
        cx.push(())
    }

    fn update_references(_: &mut Cx<Self>) {}

    fn has_new_references(&self) -> bool {
        false
    }

    fn is_strict(&self) -> bool {
        true
    }

    fn checks_types(&self) -> bool {
        true
    }

    fn report_error(&mut self, text: &str) {
        panic!("{text}")
    }

    fn report_warning(&mut self, _: &str, _: &Warning) {}

    fn report_stop(&mut self, _: String) {}

    fn report_interrupt(_: &mut Cx<Self>, _: String) {}

    fn traceback(_: &mut Cx<Self>) -> String {
        String::new()
    }

    fn after_timeout(&mut self) {}
}

fn spawn(cx: &mut Cx<State>) -> Fallible<Outcome> {
    cx.thread = cx.new_thread(Local::argument(1)).unwrap().0;
    Ok(Outcome::Return(1))
}

static SPAWN: Function<State> = Function {
    owner: "Test",
    name: "spawn",
    doc: "",
    is_method: false,
    params: &[],
    result: Type::Nothing,
    result_names: &[],
    call: spawn,
    fast: None,
};

/// Makes a thread with this body, which only the global `thread` keeps alive.
fn vm_with_thread(body: &str) -> Vm<State> {
    let mut vm = Vm::new(State::default(), Interrupter::default()).unwrap();
    vm.enter(|cx| {
        let (globals, function) = (cx.globals(), cx.push_function(&SPAWN));
        cx.set(globals, "spawn", function);
    });
    vm.lua().load(format!("thread = spawn(function() {body} end)")).exec().unwrap();
    vm
}

/// Describes how a resume ends, and checks that it leaves the stack as it was.
fn resume(vm: &mut Vm<State>) -> String {
    let outcome = vm.enter(|cx| {
        let free_place = |cx: &mut Cx<State>| cx.scope(|cx| cx.push(()));
        let before = free_place(cx);
        let outcome = match cx.resume_thread(cx.thread, 0.5) {
            Resumed::Yielded => "yielded".into(),
            Resumed::Returned => "returned".into(),
            Resumed::Failed { thread, error, .. } => {
                let text = format!("{:?} failed: {}", cx.kind(thread), cx.text(error).unwrap());
                cx.pop_from(thread);
                text
            }
        };
        assert_eq!(free_place(cx), before);
        outcome
    });
    outcome.unwrap()
}

#[test]
fn a_yield_returns_the_step_and_an_error_is_handed_back() {
    let mut vm = vm_with_thread("error('dt is ' .. coroutine.yield(), 0)");
    assert_eq!(resume(&mut vm), "yielded");
    assert_eq!(resume(&mut vm), "Thread failed: dt is 0.5");
}

#[test]
fn a_handle_keeps_its_thread_alive_only_while_it_runs() {
    let mut vm = vm_with_thread("thread = nil collectgarbage() collectgarbage() while true do coroutine.yield() end");
    assert_eq!(resume(&mut vm), "yielded");
    vm.lua().load("collectgarbage()").exec().unwrap();
    assert_eq!(resume(&mut vm), "returned");
}

#[test]
fn a_released_handle_resumes_nothing() {
    let mut vm = vm_with_thread("error 'it has run'");
    vm.enter(|cx| cx.release_thread(cx.thread));
    assert_eq!(resume(&mut vm), "returned");
}
