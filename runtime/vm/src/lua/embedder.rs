//! What this crate needs from the program that embeds Lua.

use super::{Class, Cx, Line, Local, Warning};

/// The program's state. Every bound function can reach it through its [`Cx`].
pub trait Embedder: Sized + 'static {
    /// Identifies an object that Lua holds as a userdata.
    type ObjectId: slotmap::Key;
    /// Names an entry of the private table, which Rust shares with the built-in Lua code.
    type PrivateKey: Copy + Into<&'static str>;

    /// The function that turns an error value into text, with a traceback.
    const ERROR_HANDLER: Self::PrivateKey;
    /// The [`Warning::code`] for an argument that is an object of the wrong class.
    const WRONG_CLASS: u32;
    /// The [`Warning::code`] for any other bad argument.
    const WRONG_TYPE: u32;

    /// Allocates the ID of a new object.
    fn new_object_id(&mut self) -> Self::ObjectId;

    /// Whether an object has not been destroyed yet.
    fn has_object(&self, id: Self::ObjectId) -> bool;

    /// Makes an instance of a class for `Class.new()`, and leaves it on the stack.
    fn construct(cx: &mut Cx<Self>, class: &'static Class<Self>) -> Local;

    /// Tells Lua's collector of new references between objects. It is called whenever control passes to Lua.
    fn update_references(cx: &mut Cx<Self>);

    /// Whether [`update_references`](Self::update_references) has anything to do.
    fn has_new_references(&self) -> bool;

    /// Whether warnings are raised as errors.
    fn is_strict(&self) -> bool;

    /// Whether an argument of the wrong type gives a warning. Otherwise it counts as nil, or as 0.
    fn checks_types(&self) -> bool;

    /// Reports an error that no script has caught.
    fn report_error(&mut self, text: &str);

    /// Reports a warning. `site` is `file:line: `, or empty.
    fn report_warning(&mut self, site: &str, warning: &Warning);

    /// Reports that a limit has stopped some code. This can happen many times in each step.
    fn report_stop(&mut self, text: String);

    /// Reports that the [`Interrupter`](super::Interrupter) has broken into a script. It may set an exit status.
    fn report_interrupt(cx: &mut Cx<Self>, text: String);

    /// The traceback of the code that the debug hook has stopped.
    fn traceback(cx: &mut Cx<Self>) -> String;

    /// Called once the code that has passed the time limit has been unwound.
    fn after_timeout(&mut self);

    /// Called before each line of a script while the line hook is on. Returns the error that the line must raise, if any.
    fn before_line(_cx: &mut Cx<Self>, _line: Line) -> Option<&'static str> {
        None
    }

    /// Called between two instructions after [`Interrupter::wake`](super::Interrupter::wake). It must run no Lua code.
    fn wake(_cx: &mut Cx<Self>) {}
}
