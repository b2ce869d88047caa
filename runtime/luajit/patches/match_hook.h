/* A short pattern can backtrack for hours, so a hook that is set for every instruction is also called while it does. */
static LJ_NOINLINE void call_hook_in_match(lua_State *L) {
  global_State *g = G(L);
  lua_Hook hook = g->hookf;
  lua_Debug record = { LUA_HOOKCOUNT };
  if (!hook || hook_active(g) || g->hookcstart != 1) return;
  lj_state_checkstack(L, 1 + LUA_MINSTACK);
  record.currentline = -1;
  record.i_ci = (int)(L->base - 1 - tvref(L->stack));
  hook_enter(g);
  hook(L, &record);
  setgcref(g->cur_L, obj2gco(L));
  hook_leave(g);
}

#define CHECK_HOOK(L) \
  if (LJ_UNLIKELY(*(volatile uint8_t *)&G(L)->hookmask & LUA_MASKCOUNT)) call_hook_in_match(L);

