/* One call in place of several of Lua's API, for what the runtime does many thousand times in a step.
** lib.rs says what each does. */
#define LUA_LIB

#include "lj_gc.h"
#include "lj_obj.h"
#include "lj_str.h"
#include "lj_tab.h"
#include "lj_vm.h"
#include "lua.h"

int moai_resume_with_number(lua_State *L, lua_Number number) {
  if (L->status != LUA_YIELD || L->cframe) return -1;
  setnumV(L->base, number);
  if (tvisnan(L->base)) setnanV(L->base);
  L->top = L->base + 1;
  return lj_vm_resume(L, L->base, 0, 0);
}

static cTValue *entry(GCtab *table, int key) {
  cTValue *value = lj_tab_getint(table, key);
  return value && !tvisnil(value) ? value : NULL;
}

static void push(lua_State *L, cTValue *value) {
  if (value) copyTV(L, L->top, value); else setnilV(L->top);
  L->top++;
}

void moai_push_entry(lua_State *L, const void *table, int key) { push(L, entry((GCtab *)table, key)); }

void moai_push_field(lua_State *L, const void *table, const char *name, size_t length) {
  push(L, lj_tab_getstr((GCtab *)table, lj_str_new(L, name, length)));
}

void *moai_userdata_at(const void *table, int key) {
  cTValue *value = entry((GCtab *)table, key);
  return value && tvisudata(value) ? uddata(udataV(value)) : NULL;
}

static GCudata *userdata_of(const void *payload) { return (GCudata *)payload - 1; }

const void *moai_environment(const void *payload) { return tabref(userdata_of(payload)->env); }

void moai_set_environment(lua_State *L, const void *payload, const void *table) {
  GCudata *userdata = userdata_of(payload);
  setgcref(userdata->env, obj2gco(table));
  lj_gc_objbarrier(L, userdata, table);
}

const void *moai_table_at(const void *table, int key) {
  cTValue *value = entry((GCtab *)table, key);
  return value && tvistab(value) ? tabV(value) : NULL;
}

int moai_put_userdata(lua_State *L, const void *table, int key, const void *payload) {
  GCtab *t = (GCtab *)table;
  TValue *slot = lj_tab_setint(L, t, key);
  int is_new = tvisnil(slot);
  setudataV(L, slot, userdata_of(payload));
  lj_gc_objbarriert(L, t, userdata_of(payload));
  return is_new;
}

void moai_remove_entry(const void *table, int key) {
  TValue *value = (TValue *)entry((GCtab *)table, key);
  if (value) setnilV(value);
}
