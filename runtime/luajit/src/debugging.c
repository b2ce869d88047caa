/* What the debugger needs of LuaJIT, and its API does not offer. */
#define LUA_LIB

#include "lauxlib.h"
#include "lj_bc.h"
#include "lj_debug.h"
#include "lj_frame.h"
#include "lj_gc.h"
#include "lj_lib.h"
#include "lj_obj.h"
#include "lj_tab.h"
#include "luajit.h"
#if LJ_HASJIT
#include "lj_dispatch.h"
#endif

/* The collector uses this bit only for userdata. */
#define RELEASED LJ_GC_FINALIZED

/* The same as in lib.rs. */
typedef struct {
  const char *chunk_name;
  size_t chunk_name_length, base;
  uint32_t line;
  int begins_line;
} LineRecord;

enum { NOT_IN_SCRIPT, WAITING, RUNNING };

static BCPos hooked_position(lua_State *L) {
  return proto_bcpos(funcproto(curr_func(L)), cframe_pc(cframe_raw(L->cframe))) - 1;
}

/* LuaJIT also calls the line hook when a call returns to the middle of a line. */
void moai_describe_line(lua_State *L, LineRecord *record) {
  GCproto *pt = funcproto(curr_func(L));
  BCPos position = hooked_position(L);
  record->chunk_name = proto_chunknamestr(pt);
  record->chunk_name_length = proto_chunkname(pt)->len;
  record->base = (size_t)(L->base - tvref(L->stack));
  record->line = (uint32_t)lj_debug_line(pt, position);
  record->begins_line = position == 1 || (uint32_t)lj_debug_line(pt, position - 1) != record->line;
}

int moai_is_in_lua_function(lua_State *L) { return curr_funcisL(L); }

/* Returns 0 if the function has no code on that line. */
static BCPos first_position_on(GCproto *pt, BCLine line) {
  BCPos position;
  for (position = 1; position < pt->sizebc; position++)
    if (lj_debug_line(pt, position) == line) return position;
  return 0;
}

int moai_is_first_on_line(lua_State *L) {
  GCproto *pt = funcproto(curr_func(L));
  return first_position_on(pt, lj_debug_line(pt, hooked_position(L))) == hooked_position(L);
}

/* Returns the base of the innermost call, from a level on, of a function from a file, or 0. */
size_t moai_base_in_file(lua_State *L, int level) {
  cTValue *frame;
  int size;
  while ((frame = lj_debug_frame(L, level++, &size)))
    if (isluafunc(frame_func(frame)) && proto_chunknamestr(funcproto(frame_func(frame)))[0] == '@')
      return (size_t)(frame + 1 - tvref(L->stack));
  return 0;
}

int moai_thread_state(lua_State *thread) {
  if (thread->status > LUA_YIELD || !moai_base_in_file(thread, 0)) return NOT_IN_SCRIPT;
  return thread->status == LUA_YIELD ? WAITING : RUNNING;
}

void moai_mark_released(lua_State *thread) { thread->marked |= RELEASED; }

int moai_is_in_finalizer(lua_State *L) { return (G(L)->hookmask & (HOOK_GC | HOOK_VMEVENT)) != 0; }

int moai_swap_hook_active(lua_State *L, int is_active) {
  int was_active = hook_active(G(L)) != 0;
  if (is_active) hook_enter(G(L)); else hook_leave(G(L));
  return was_active;
}

int moai_swap_compiler(lua_State *L, int is_on) {
#if LJ_HASJIT
  int was_on = (L2J(L)->flags & JIT_F_ON) != 0;
  luaJIT_setmode(L, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_FLUSH);
  luaJIT_setmode(L, 0, LUAJIT_MODE_ENGINE | (is_on ? LUAJIT_MODE_ON : LUAJIT_MODE_OFF));
  return was_on;
#else
  return 0;
#endif
}

/* threads(): a list of the threads that are in a function from a file, the newest first. */
static int threads(lua_State *L) {
  GCtab *list;
  GCobj *o;
  int32_t count = 0;
  lua_newtable(L);
  list = tabV(L->top - 1);
  for (o = gcref(G(L)->gc.root); o; o = gcnext(o))
    if (o->gch.gct == (uint8_t)~LJ_TTHREAD && !isdead(G(L), o) && !(o->gch.marked & RELEASED) &&
        moai_thread_state(gco2th(o)) != NOT_IN_SCRIPT) {
      ++count;
      setthreadV(L, lj_tab_setint(L, list, count), gco2th(o));
    }
  lj_gc_anybarriert(L, list);
  return 1;
}

static void add_lines(lua_State *L, GCproto *pt) {
  MSize i;
  for (i = 1; i < pt->sizebc; i++) {
    lua_pushboolean(L, 1);
    lua_rawseti(L, -2, lj_debug_line(pt, i));
  }
  for (i = 0; i < pt->sizekgc; i++)
    if (proto_kgc(pt, ~(ptrdiff_t)i)->gch.gct == (uint8_t)~LJ_TPROTO) add_lines(L, gco2pt(proto_kgc(pt, ~(ptrdiff_t)i)));
}

/* lines(chunk): the set of the lines that have code, in the chunk and all its functions. */
static int lines(lua_State *L) {
  GCfunc *chunk = lj_lib_checkfunc(L, 1);
  lua_newtable(L);
  if (isluafunc(chunk)) add_lines(L, funcproto(chunk));
  return 1;
}

/* faultedLocal(thread, line, index): as `debug.getlocal` at level 0, for a thread that an instruction on that line has
** ended. LuaJIT has forgotten the instruction with the thread's C frame, so it gets a dummy C frame. */
static int faulted_local(lua_State *L) {
  lua_State *thread = lua_tothread(L, 1);
  int line = (int)luaL_checkinteger(L, 2), index = (int)luaL_checkinteger(L, 3), size;
  cTValue *frame = thread && thread->status > LUA_YIELD ? lj_debug_frame(thread, 0, &size) : NULL;
  uint64_t dummy[64] = {0};
  lua_Debug record;
  const char *name;
  BCPos position;
  if (!frame || size || index < 1 || !isluafunc(frame_func(frame)) || !lua_checkstack(thread, 1)) return 0;
  frame = thread->base - 1;
  if (!(position = first_position_on(funcproto(frame_func(frame)), line))) return 0;
  setcframe_pc(dummy, proto_bc(funcproto(frame_func(frame))) + position + 1);
  lua_getstack(thread, 0, &record);
  thread->cframe = dummy;
  name = lua_getlocal(thread, &record, index);
  thread->cframe = NULL;
  if (!name) return 0;
  /* A name such as "(for index)" belongs to a value that no script may have. */
  if (name[0] == '(') setnilV(thread->top - 1);
  lua_pushstring(L, name);
  lua_xmove(thread, L, 1);
  return 2;
}

void moai_push_debugging_functions(lua_State *L) {
  static const luaL_Reg functions[] = {
    {"threads", threads}, {"lines", lines}, {"faultedLocal", faulted_local}, {NULL, NULL},
  };
  lua_newtable(L);
  luaL_register(L, NULL, functions);
  lua_pushnil(L);
  setthreadV(L, L->top - 1, mainthread(G(L)));
  lua_setfield(L, -2, "mainThread");
}
