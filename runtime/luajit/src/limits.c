/* What the limits on memory and time need and Lua's API lacks. lib.rs says what each does. */
#define LUA_LIB

#include "lj_buf.h"
#include "lj_debug.h"
#include "lj_dispatch.h"
#include "lj_err.h"
#include "lj_frame.h"
#include "lj_gc.h"
#include "lj_jit.h"
#include "lj_obj.h"
#include "lua.h"

static int is_on_trace(global_State *g) { return tvref(g->jit_base) && g->vmstate >= 0; }

lua_State *moai_thread_that_may_fail(lua_State *any) {
  global_State *g = G(any);
  lua_State *L = (lua_State *)gcref(g->cur_L);
  GCobj *running;
  if (!L || !L->cframe || hook_active(g)) return NULL;
  if (is_on_trace(g)) return L;
  /* In any other state, the collector or the compiler is at work. */
  if (g->vmstate != ~LJ_VMST_INTERP && g->vmstate != ~LJ_VMST_C) return NULL;
  if (L->base - 1 <= tvref(L->stack) + LJ_FR2) return NULL;
  running = frame_gc(L->base - 1);
  return running->gch.gct == (uint8_t)~LJ_TFUNC && !iscfunc(&running->fn) ? L : NULL;
}

int moai_describe_trace(lua_State *L, lua_Debug *record) {
#if !LJ_HASJIT
  return 0;
#else
  global_State *g = G(L);
  GCtrace *trace;
  GCproto *function;
  if (!is_on_trace(g)) return 0;
  record->currentline = -1;
  if (g->vmstate == 0 || (MSize)g->vmstate >= G2J(g)->sizetrace) return 1;
  trace = (GCtrace *)gcref(G2J(g)->trace[g->vmstate]);
  if (!trace) return 1;
  function = gco2pt(gcref(trace->startpt));
  lj_debug_shortname(record->short_src, proto_chunkname(function), function->firstline);
  record->currentline = lj_debug_line(function, proto_bcpos(function, mref(trace->startpc, BCIns)));
  return 1;
#endif
}

void moai_collect(lua_State *L) {
  global_State *g = G(L);
  int is_stopped = g->gc.threshold == LJ_MAX_MEM;
  lj_gc_fullgc(L);
  if (is_stopped) g->gc.threshold = LJ_MAX_MEM;
  /* A collection only halves the buffer in which strings are built. */
  while (sbufsz(&g->tmpbuf) > 2 * LJ_MIN_SBUF) lj_buf_shrink(L, &g->tmpbuf);
}

void moai_throw(lua_State *L) { lj_err_throw(L, LUA_ERRRUN); }
