/* Calls a bound function's fast path straight from the Lua stack. On the desktop, the wrappers of
** lua/boot/fast_paths.lua do this through the FFI, and that file describes the arguments of `moai_make_fast`. */

#define MAX_FAST_LETTERS 16

typedef struct FastPath {
  lua_CFunction plain;
  int (*entry)(const void *binding, const void *receiver, uint32_t given);
  const void *binding;
  double *values;
  uint32_t capacity, is_method;
  /* A letter for each slot of `values`, with `*` repeated to the end. 0 follows the last. */
  char parameters[MAX_FAST_LETTERS], results[MAX_FAST_LETTERS];
  uint32_t result_count;
} FastPath;

/* The first upvalue is that of the plain function, which can therefore take the call over. */
static int call_fast(lua_State *L) {
  const FastPath *path = uddata(udataV(&curr_func(L)->c.upvalue[1]));
  TValue *argument = L->base;
  const void *receiver = NULL;
  uint32_t given = 0, slot;
  int count;
  if (path->is_method) {
    if (argument == L->top || !tvisudata(argument)) return path->plain(L);
    receiver = uddata(udataV(argument++));
  }
  for (slot = 0; argument < L->top && path->parameters[slot]; slot++, argument++) {
    char kind = path->parameters[slot];
    if (tvisnum(argument) && kind != 'b') path->values[slot] = numV(argument);
    else if (tvisbool(argument) && kind == 'b') path->values[slot] = tvistrue(argument);
    else if (tvisnil(argument) && kind != '*') continue;
    else return path->plain(L);
    given |= 1u << slot;
  }
  if (argument < L->top && slot == path->capacity) return path->plain(L);
  count = path->entry(path->binding, receiver, given);
  if (count != 0 && count != (int)path->result_count) return path->plain(L);
  for (slot = 0; slot < (uint32_t)count; slot++) {
    if (path->results[slot] == 'b') setboolV(L->top++, path->values[slot] != 0);
    else lua_pushnumber(L, path->values[slot]);
  }
  return count;
}

int moai_make_fast(lua_State *L) {
  const char *parameters = lua_tostring(L, 3), *results = lua_tostring(L, 4);
  FastPath *path;
  lua_getupvalue(L, 1, 1);
  path = lua_newuserdata(L, sizeof *path);
  *path = (FastPath){
    .plain = lua_tocfunction(L, 1), .is_method = lua_toboolean(L, 2), .binding = lua_touserdata(L, 5),
    .entry = lua_touserdata(L, 6), .values = lua_touserdata(L, 7), .capacity = lua_tointeger(L, 8),
  };
  luaL_argcheck(L, path->capacity < MAX_FAST_LETTERS && strlen(results) <= path->capacity, 8, "too many values");
  for (uint32_t slot = 0; *parameters && slot < path->capacity; slot++) {
    path->parameters[slot] = *parameters;
    if (*parameters != '*') parameters++;
  }
  strcpy(path->results, results);
  path->result_count = strlen(results);
  /* The closure keeps the binding alive. */
  lua_pushvalue(L, 5);
  lua_pushcclosure(L, call_fast, 3);
  return 1;
}
