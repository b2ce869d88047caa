/* Calls from C into Lua, and the landing of errors. LuaJIT unwinds the Lua stack by itself, and then has us jump to the
** entry that holds the innermost protected call. */

#include <emscripten/stack.h>

/* A browser has a stack of its own for calls, which is about 1 MB, and whose overflow cannot be caught. It grows
** several times as fast as the C stack, which we can measure. An error handler gets a little more room.
** lua/boot/dialect.lua limits the recursion of coroutines, and calls.rs in the crate `vm` that of callbacks. */
#define MAX_STACK_BYTES (160 << 10)
#define MAX_STACK_BYTES_IN_HANDLER (192 << 10)

/* No error has this code. It means that Lua's own `pcall` has caught one. */
#define CAUGHT_BY_PCALL (-1)

void lj_vm_unwind_c(void *frame, int code) { longjmp(((CFrame *)frame)->landing, code); }

void lj_vm_unwind_ff(void *frame) { longjmp(((CFrame *)frame)->landing, CAUGHT_BY_PCALL); }

/* Returns false and the error, which is at the base, from the `pcall` that has caught it. */
static int return_from_pcall(CFrame *frame) {
  lua_State *L = frame->L;
  Link link = link_of(L->base);
  setboolV(L->base - 1, 0);
  L->top = L->base + 1;
  return interpret(frame, START_WITH_RETURN, L->base - 1, link);
}

static int land(CFrame *frame, int code) {
  if (code == CAUGHT_BY_PCALL) return return_from_pcall(frame);
  setvmstate(G(frame->L), C);
  return code;
}

static void begin(CFrame *frame, lua_State *L, int32_t results, int32_t error_handler) {
  frame->error_handler = error_handler;
  frame->results = results;
  frame->previous = L->cframe;
  frame->L = L;
  /* This is how LuaJIT marks a frame that has run no instruction. */
  frame->pc = (const BCIns *)L;
  L->cframe = frame;
  setgcref(G(L)->cur_L, obj2gco(L));
}

static int run(CFrame *frame, Start start, TValue *values, Link link) {
  int code = setjmp(frame->landing);
  return code ? land(frame, code) : interpret(frame, start, values, link);
}

void lj_vm_call(lua_State *L, TValue *arguments, int results) {
  CFrame frame;
  size_t used = emscripten_stack_get_base() - emscripten_stack_get_current();
  if (used > (L->status == LUA_ERRERR ? MAX_STACK_BYTES_IN_HANDLER : MAX_STACK_BYTES)) lj_err_stkov(L);
  begin(&frame, L, results, 0);
  run(&frame, START_WITH_CALL, arguments, link_between(L->base, arguments, FRAME_C));
}

int lj_vm_pcall(lua_State *L, TValue *arguments, int results, ptrdiff_t error_handler) {
  CFrame frame;
  begin(&frame, L, results, error_handler);
  return run(&frame, START_WITH_CALL, arguments, link_between(L->base, arguments, FRAME_CP));
}

int lj_vm_resume(lua_State *L, TValue *values, int results, ptrdiff_t error_handler) {
  CFrame frame;
  begin(&frame, L, results, error_handler);
  L->cframe = (char *)&frame + CFRAME_RESUME;
  if (L->status == LUA_OK) return run(&frame, START_WITH_CALL, values, link_between(L->base, values, FRAME_CP));
  L->status = LUA_OK;
  return run(&frame, START_WITH_RETURN, values, link_of(L->base));
}

/* Runs `body` protected, and then the function whose arguments it returns, if any. */
int lj_vm_cpcall(lua_State *L, lua_CFunction function, void *data, lua_CPFunction body) {
  CFrame frame;
  TValue *arguments;
  int code;
  begin(&frame, L, -(int32_t)savestack(L, L->top), 0);
  code = setjmp(frame.landing);
  if (code) return land(&frame, code);
  arguments = body(L, function, data);
  if (arguments) return interpret(&frame, START_WITH_CALL, arguments, link_between(L->base, arguments, FRAME_CP));
  L->cframe = frame.previous;
  return 0;
}
