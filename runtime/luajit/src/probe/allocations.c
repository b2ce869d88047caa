/* Notes the line of a script that has asked for each block of Lua's heap, and lists the objects that are alive. */
#include "probe.h"

#include "lj_gc.h"
#include "lj_meta.h"
#include "lj_str.h"
#include "lj_tab.h"

#define FIRST_CAPACITY 4096

/* -- The table of blocks ------------------------------------------------------------------------------------------ */

static size_t home_of(const Probe *probe, uintptr_t block) {
  return (size_t)((uint64_t)block * 0x9e3779b97f4a7c15u >> 32) & probe->allocation_mask;
}

/* The block's entry, or the empty one where it belongs. */
static Allocation *entry_of(const Probe *probe, uintptr_t block) {
  size_t slot = home_of(probe, block);
  while (probe->allocations[slot].block && probe->allocations[slot].block != block)
    slot = (slot + 1) & probe->allocation_mask;
  return &probe->allocations[slot];
}

static int grow(Probe *probe) {
  size_t capacity = probe->allocation_mask + 1, i;
  Allocation *old = probe->allocations, *table = calloc(2 * capacity, sizeof *table);
  if (!table) return 0;
  probe->allocations = table;
  probe->allocation_mask = 2 * capacity - 1;
  for (i = 0; i < capacity; i++)
    if (old[i].block) *entry_of(probe, old[i].block) = old[i];
  free(old);
  return 1;
}

static void remember(Probe *probe, const void *block) {
  Walk walk;
  walk.depth = 0;
  walk.finds_script = 1;
  moai_probe_walk(probe, &(Registers){.stack = (uintptr_t)&walk}, &walk);
  if (!walk.depth || (2 * probe->allocation_count > probe->allocation_mask && !grow(probe))) return;
  *entry_of(probe, (uintptr_t)block) = (Allocation){(uintptr_t)block, walk.frames[0].source, walk.frames[0].line};
  probe->allocation_count++;
}

/* Later entries move up into the gap, so that no search stops short of them. */
static void forget(Probe *probe, const void *block) {
  Allocation *table = probe->allocations;
  size_t mask = probe->allocation_mask, gap = entry_of(probe, (uintptr_t)block) - table, slot;
  if (!table[gap].block) return;
  for (slot = (gap + 1) & mask; table[slot].block; slot = (slot + 1) & mask) {
    if (((slot - home_of(probe, table[slot].block)) & mask) < ((slot - gap) & mask)) continue;
    table[gap] = table[slot];
    gap = slot;
  }
  table[gap] = (Allocation){0};
  probe->allocation_count--;
}

/* An object never changes its size, so a block that does is of no interest. */
static void *allocate(void *data, void *old, size_t old_size, size_t size) {
  Probe *probe = data;
  void *block = probe->inner_allocator(probe->inner_data, old, old_size, size);
  if (old) forget(probe, old); else if (block) remember(probe, block);
  return block;
}

int moai_probe_track_allocations(Probe *probe, int is_on) {
  global_State *g = probe->g;
  if (probe->allocations && !is_on) {
    g->allocf = probe->inner_allocator;
    g->allocd = probe->inner_data;
    free(probe->allocations);
    probe->allocations = NULL;
  } else if (g && !probe->allocations && is_on && (probe->allocations = calloc(FIRST_CAPACITY, sizeof(Allocation)))) {
    probe->allocation_count = 0;
    probe->allocation_mask = FIRST_CAPACITY - 1;
    probe->inner_allocator = g->allocf;
    probe->inner_data = g->allocd;
    g->allocf = allocate;
    g->allocd = probe;
  }
  return probe->allocations != NULL;
}

/* -- The census --------------------------------------------------------------------------------------------------- */

/* A collection would run finalizers and clear weak tables, which a game can see. So the census follows the references
** itself. It marks an object with a bit that LuaJIT uses only for the FFI's data, and clears that afterwards. */
#define VISITED 0x80

typedef struct {
  /* The source is HIDDEN if no script is known to have made the object. */
  Frame site;
  /* As `lua_type` gives it, or LUA_TPROTO. */
  int type;
  size_t bytes;
  /* Of a userdata. */
  const void *payload;
  size_t payload_size;
} LiveObject;

typedef struct {
  GCobj **objects;
  size_t count, capacity;
  int has_failed;
} Census;

static void reach(Census *census, GCobj *o) {
  if (!o || o->gch.gct == (uint8_t)~LJ_TCDATA || (o->gch.marked & VISITED)) return;
  if (census->count == census->capacity) {
    size_t capacity = 2 * census->capacity + FIRST_CAPACITY;
    GCobj **objects = realloc(census->objects, capacity * sizeof *objects);
    census->has_failed |= !objects;
    if (!objects) return;
    census->objects = objects;
    census->capacity = capacity;
  }
  o->gch.marked |= VISITED;
  census->objects[census->count++] = o;
}

static void reach_value(Census *census, cTValue *value, int is_weak) {
  /* A weak table keeps its strings. */
  if (tvisgcv(value) && (!is_weak || tvisstr(value))) reach(census, gcV(value));
}

static size_t visit_table(Census *census, global_State *g, GCtab *t) {
  cTValue *mode = tabref(t->metatable) ? lj_tab_getstr(tabref(t->metatable), mmname_str(g, MM_mode)) : NULL;
  const char *weak = mode && tvisstr(mode) ? strVdata(mode) : "";
  int has_weak_keys = strchr(weak, 'k') != NULL, has_weak_values = strchr(weak, 'v') != NULL;
  MSize i;
  reach(census, gcref(t->metatable));
  for (i = 0; i < t->asize; i++) reach_value(census, arrayslot(t, i), has_weak_values);
  for (i = 0; t->hmask && i <= t->hmask; i++) {
    Node *node = &noderef(t->node)[i];
    if (tvisnil(&node->val)) continue;
    reach_value(census, &node->key, has_weak_keys);
    reach_value(census, &node->val, has_weak_values);
  }
  return sizeof *t + t->asize * sizeof(TValue) + (t->hmask ? (t->hmask + 1) * sizeof(Node) : 0);
}

static size_t visit_function(Census *census, GCfunc *fn) {
  MSize i;
  reach(census, gcref(fn->c.env));
  if (isluafunc(fn)) reach(census, obj2gco(funcproto(fn)));
  for (i = 0; i < fn->c.nupvalues; i++)
    reach_value(census, isluafunc(fn) ? uvval(&gcref(fn->l.uvptr[i])->uv) : &fn->c.upvalue[i], 0);
  return isluafunc(fn) ? sizeLfunc(fn->l.nupvalues) : sizeCfunc(fn->c.nupvalues);
}

static size_t visit_proto(Census *census, GCproto *pt) {
  ptrdiff_t i;
  reach(census, obj2gco(proto_chunkname(pt)));
  for (i = -(ptrdiff_t)pt->sizekgc; i < 0; i++) reach(census, proto_kgc(pt, i));
  return pt->sizept;
}

static size_t visit_thread(Census *census, lua_State *thread) {
  cTValue *slot;
  reach(census, gcref(thread->env));
  for (slot = tvref(thread->stack) + 1 + LJ_FR2; slot < thread->top; slot++) reach_value(census, slot, 0);
  return sizeof *thread + thread->stacksize * sizeof(TValue);
}

/* Reaches what an object refers to, and describes the object. Its type is nil if it is not reported. */
static LiveObject visit(Census *census, global_State *g, GCobj *o) {
  switch (~(uint32_t)o->gch.gct) {
  case LJ_TSTR: return (LiveObject){.type = LUA_TSTRING, .bytes = lj_str_size(o->str.len)};
  case LJ_TTAB: return (LiveObject){.type = LUA_TTABLE, .bytes = visit_table(census, g, &o->tab)};
  case LJ_TFUNC: return (LiveObject){.type = LUA_TFUNCTION, .bytes = visit_function(census, &o->fn)};
  case LJ_TPROTO: return (LiveObject){.type = LUA_TPROTO, .bytes = visit_proto(census, &o->pt)};
  case LJ_TTHREAD: return (LiveObject){.type = LUA_TTHREAD, .bytes = visit_thread(census, &o->th)};
  case LJ_TUDATA:
    reach(census, gcref(o->ud.metatable));
    reach(census, gcref(o->ud.env));
    return (LiveObject){{0}, LUA_TUSERDATA, sizeudata(&o->ud), uddata(&o->ud), o->ud.len};
  default: return (LiveObject){.type = LUA_TNIL};
  }
}

int moai_probe_census(Probe *probe, void (*report)(void *context, const LiveObject *object), void *context) {
  global_State *g = probe->g;
  Census census = {0};
  size_t i;
  if (!probe->allocations) return 0;
  reach(&census, gcref(g->mainthref));
  reach_value(&census, &g->registrytv, 0);
  for (i = 0; i < GCROOT_MAX; i++) reach(&census, gcref(g->gcroot[i]));
  for (i = 0; i < census.count; i++) {
    const Allocation *allocation = entry_of(probe, (uintptr_t)census.objects[i]);
    LiveObject object = visit(&census, g, census.objects[i]);
    object.site = (Frame){allocation->source, 0, allocation->line};
    if (object.type != LUA_TNIL) report(context, &object);
  }
  for (i = 0; i < census.count; i++) census.objects[i]->gch.marked &= ~VISITED;
  free(census.objects);
  return !census.has_failed;
}
