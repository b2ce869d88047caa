/* Attaches a probe, and keeps what it knows of the state's code: the index of functions, a map for each trace, and the
** loops that did not compile. patches/10-observer.patch sends the events. */
#include "probe.h"

#include "lj_bc.h"
#include "lj_ff.h"
#include "lj_gc.h"
#include "lj_trace.h"

/* These match BUILT_IN_PREFIX in runtime/vm, and CHUNK_NAME in lua/boot/fast_paths.lua. */
#define BUILT_IN_PREFIX "[moai-host]"
#define FAST_PATH "=[moai-host] fast path"

/* Writes the name of the bound function that has this upvalue, or nothing if it belongs to no such function. */
typedef void (*NameBinding)(const void *context, const void *payload, size_t size, char *name, size_t capacity);

static const char *const LIBRARY_NAMES[] = {
  "", "",
#define FFDEF(name) #name,
#include "lj_ffdef.h"
};

static const char *const REASONS[] = {
#define TREDEF(name, message) #name,
#include "lj_traceerr.h"
};

#define BYTECODE_NAME(name, a, b, c, metamethod) #name,
static const char *const BYTECODES[] = {BCDEF(BYTECODE_NAME)};

/* -- The index ---------------------------------------------------------------------------------------------------- */

/* FNV-1a. */
static uint32_t hash_of(const char *name) {
  uint32_t hash = 2166136261u;
  while (*name) hash = (hash ^ (uint8_t)*name++) * 16777619u;
  return hash;
}

static uint32_t add_source(Probe *probe, const char *name, int kind) {
  char *copy = probe->source_count < MAX_SOURCES ? strdup(name) : NULL;
  if (!copy) return OTHER_FILES;
  probe->sources[probe->source_count] = (Source){copy, kind, hash_of(name)};
  return probe->source_count++;
}

static uint32_t source_of_proto(Probe *probe, const GCproto *pt) {
  const char *chunk = proto_chunknamestr(pt), *name = *chunk == '@' || *chunk == '=' ? chunk + 1 : "[string]";
  uint32_t hash = hash_of(name), i;
  /* A few of LuaJIT's library functions are bytecode. */
  if (pt->firstline < 0) return HIDDEN;
  for (i = probe->source_count; i-- > 0;) {
    const Source *source = &probe->sources[i];
    if (source->hash == hash && source->kind != NATIVE && strcmp(source->name, name) == 0) return i;
  }
  return add_source(probe, name, strncmp(name, BUILT_IN_PREFIX, strlen(BUILT_IN_PREFIX)) ? SCRIPT : BUILT_IN);
}

static uint32_t source_of_c_function(Probe *probe, const GCfuncC *fn, NameBinding name_binding, const void *context) {
  char name[NAME_SIZE] = "", *separator;
  if (fn->ffid != FF_C) {
    /* Only the fast paths use the FFI. The helpers of `ipairs`, `gmatch` and `coroutine.wrap` have no name in Lua. */
    if (strncmp(LIBRARY_NAMES[fn->ffid], "ffi_", 4) == 0 || strstr(LIBRARY_NAMES[fn->ffid], "_aux")) return HIDDEN;
    strncpy(name, LIBRARY_NAMES[fn->ffid], NAME_SIZE - 1);
    if ((separator = strchr(name, '_'))) *separator = '.';
  } else if (fn->nupvalues == 1 && tvisudata(&fn->upvalue[0])) {
    name_binding(context, uddata(udataV(&fn->upvalue[0])), udataV(&fn->upvalue[0])->len, name, NAME_SIZE);
  }
  return *name ? add_source(probe, name, NATIVE) : HIDDEN;
}

static int reserve_code(Probe *probe) {
  size_t capacity = 2 * probe->index_capacity + 1024;
  Code *index;
  if (probe->index_length < probe->index_capacity) return 1;
  if (!(index = realloc(probe->index, capacity * sizeof *index))) return 0;
  probe->index = index;
  probe->index_capacity = capacity;
  return 1;
}

static void insert_proto(Probe *probe, const GCproto *pt) {
  Code *place;
  if (!reserve_code(probe)) return;
  place = code_below(probe, (uintptr_t)pt);
  place = place ? place + 1 : probe->index;
  memmove(place + 1, place, (probe->index + probe->index_length++ - place) * sizeof *place);
  *place = (Code){(uintptr_t)pt, source_of_proto(probe, pt), 1};
}

static void remove_code(Probe *probe, const void *object) {
  Code *code = code_at(probe, object);
  if (code) memmove(code, code + 1, (probe->index + --probe->index_length - code) * sizeof *code);
}

static int by_address(const void *a, const void *b) {
  uintptr_t first = ((const Code *)a)->address, second = ((const Code *)b)->address;
  return (first > second) - (first < second);
}

/* A fast path takes the name of the bound function that it wraps. */
static void name_fast_path(Probe *probe, GCfunc *wrapper) {
  Code *code = code_at(probe, funcproto(wrapper)), *wrapped;
  MSize i;
  for (i = 0; code && i < wrapper->l.nupvalues; i++) {
    cTValue *value = uvval(&gcref(wrapper->l.uvptr[i])->uv);
    if (tvisfunc(value) && iscfunc(funcV(value)) && (wrapped = code_at(probe, funcV(value))))
      code->source = wrapped->source;
  }
}

static void index_heap(Probe *probe, NameBinding name_binding, const void *context) {
  global_State *g = probe->g;
  GCobj *o;
  for (o = gcref(g->gc.root); o && reserve_code(probe); o = gcnext(o)) {
    if (isdead(g, o)) continue;
    if (o->gch.gct == (uint8_t)~LJ_TPROTO) {
      probe->index[probe->index_length++] = (Code){(uintptr_t)o, source_of_proto(probe, &o->pt), 1};
      /* The compiler tries a blacklisted loop again, and so gives its reason. */
      if (!(o->pt.flags & PROTO_NOJIT)) lj_trace_reenableproto(&o->pt);
    } else if (o->gch.gct == (uint8_t)~LJ_TFUNC && !isluafunc(&o->fn)) {
      uint32_t source = source_of_c_function(probe, &o->fn.c, name_binding, context);
      if (source != HIDDEN) probe->index[probe->index_length++] = (Code){(uintptr_t)o, source, 0};
    }
  }
  qsort(probe->index, probe->index_length, sizeof *probe->index, by_address);
  for (o = gcref(g->gc.root); o; o = gcnext(o)) {
    if (isdead(g, o) || o->gch.gct != (uint8_t)~LJ_TFUNC || !isluafunc(&o->fn)) continue;
    if (strcmp(proto_chunknamestr(funcproto(&o->fn)), FAST_PATH) == 0) name_fast_path(probe, &o->fn);
  }
}

/* -- The maps of traces ------------------------------------------------------------------------------------------- */

/* Gives the current call to the instructions that have been emitted since last time. The compiler may have taken some
** instructions back instead. */
static void label_instructions(Recording *recording, const jit_State *J) {
  for (; recording->labelled < J->cur.nins && recording->labelled < MAX_REFS; recording->labelled++) {
    recording->call_of[recording->labelled] = recording->current;
    recording->end_of[recording->labelled] = 0;
  }
  recording->labelled = J->cur.nins;
}

static uint32_t add_call(Recording *recording, Frame frame, uint32_t caller) {
  if (recording->call_count + 1 >= recording->call_capacity) {
    uint32_t capacity = 2 * recording->call_capacity + 256;
    InlinedCall *calls = realloc(recording->calls, capacity * sizeof *calls);
    if (!calls) return caller;
    recording->calls = calls;
    recording->call_capacity = capacity;
  }
  recording->calls[++recording->call_count] = (InlinedCall){frame, caller};
  return recording->call_count;
}

/* Makes the bytecode that is about to be recorded the origin of the next instructions. */
static void follow_recorder(Probe *probe) {
  Recording *recording = &probe->recording;
  uint32_t level, caller = 0;
  Walk walk;
  walk.depth = walk.finds_script = 0;
  moai_probe_walk_recorded(probe, &walk);
  for (level = 0; level < walk.depth; level++) {
    Frame frame = walk.frames[walk.depth - 1 - level];
    uint32_t call = level < recording->depth ? recording->open[level] : 0;
    if (!call || recording->calls[call].caller != caller || memcmp(&recording->calls[call].frame, &frame, sizeof frame))
      call = add_call(recording, frame, caller);
    caller = recording->open[level] = call;
  }
  recording->depth = walk.depth;
  recording->current = caller;
}

static TraceMap *map_trace(const Recording *recording, const GCtrace *T) {
  size_t calls_size = (recording->call_count + 1) * sizeof(InlinedCall), exits_size = T->nsnap * sizeof(uint32_t);
  TraceMap *map = calloc(1, sizeof *map + calls_size + exits_size + (T->nins - REF_BASE) * sizeof(Span));
  IRRef ref;
  uint32_t i;
  if (!map) return NULL;
  *map = (TraceMap){(uintptr_t)T->mcode, T->szmcode, T->spadjust, 0, T->nsnap};
  map->calls = (InlinedCall *)(map + 1);
  map->exits = (uint32_t *)((char *)map->calls + calls_size);
  map->spans = (Span *)(map->exits + T->nsnap);
  for (i = 1; i <= recording->call_count; i++) map->calls[i] = recording->calls[i];
  for (i = 0; i < T->nsnap; i++) map->exits[i] = T->snap[i].mcofs * sizeof(MCode);
  for (ref = REF_FIRST; ref < T->nins && ref < recording->labelled; ref++) {
    Span *last = map->span_count ? &map->spans[map->span_count - 1] : NULL;
    Span span = {(uint32_t)(recording->end_of[ref] - map->start), recording->call_of[ref]};
    if (recording->end_of[ref] <= map->start || (last && span.end <= last->end)) continue;
    if (last && last->call == span.call) *last = span; else map->spans[map->span_count++] = span;
  }
  if (!map->span_count) map->spans[map->span_count++] = (Span){map->size, recording->current};
  return map;
}

/* -- Loops that do not compile ------------------------------------------------------------------------------------ */

/* Finds an entry, or adds one if there are fewer than `room`. It is NULL unless the place is in a script. */
static FailedLoop *entry_for(Probe *probe, Frame start, uint32_t last_line, uint32_t room) {
  FailedLoop *entry;
  if (probe->sources[start.source].kind != SCRIPT) return NULL;
  for (entry = probe->loops; entry < probe->loops + probe->loop_count; entry++)
    if (!entry->last_line == !last_line && memcmp(&entry->start, &start, sizeof start) == 0) return entry;
  if (probe->loop_count >= room) return NULL;
  *entry = (FailedLoop){.start = start, .last_line = last_line};
  probe->loop_count++;
  return entry;
}

/* The entry for the loop where the current trace begins, if it begins at one. */
static FailedLoop *loop_of_trace(Probe *probe, const jit_State *J, uint32_t room) {
  BCOp op = bc_op(J->cur.startins);
  GCproto *pt = gco2pt(gcref(J->cur.startpt));
  const Code *code = code_at(probe, pt);
  const BCIns *start = mref(J->cur.startpc, const BCIns), *jump = start + (op == BC_ITERN);
  BCPos from, to, position;
  BCLine last_line = 1;
  if (J->parent || !code || (op != BC_FORL && op != BC_ITERL && op != BC_ITERN && op != BC_LOOP)) return NULL;
  /* A `for` jumps back to its body, and any other loop jumps past its body. */
  from = proto_bcpos(pt, jump);
  to = from + bc_j(op == BC_ITERN ? *jump : J->cur.startins);
  for (position = from < to ? from : to + 1; position <= (from < to ? to : from) && position < pt->sizebc; position++)
    if (lj_debug_line(pt, position) > last_line) last_line = lj_debug_line(pt, position);
  return entry_for(probe, moai_probe_frame(probe, code, start), last_line, room);
}

/* An outer loop is compiled as a branch of its inner loop, so the failure of a branch may be that loop's reason. */
static FailedLoop *entry_of_failure(Probe *probe, const jit_State *J, TraceError error) {
  const Recording *recording = &probe->recording;
  if (error == LJ_TRERR_RETRY || error >= LJ_TRERR__MAX) return NULL;
  if (!J->parent) return loop_of_trace(probe, J, MAX_LOOPS);
  if (!recording->depth || !recording->open[0] || error == LJ_TRERR_LINNER) return NULL;
  return entry_for(probe, recording->calls[recording->open[0]].frame, 0, MAX_LOOPS / 2);
}

static void note_failure(Probe *probe, const jit_State *J, TraceError error) {
  FailedLoop *loop = entry_of_failure(probe, J, error);
  const Recording *recording = &probe->recording;
  uint32_t call = recording->current, bytecode = tvisnumber(&J->errinfo) ? numberVint(&J->errinfo) : BC__MAX;
  BCOp op;
  if (!loop) return;
  op = bc_op(*mref(J->cur.startpc, const BCIns));
  loop->failures++;
  loop->is_blacklisted = op == BC_IFORL || op == BC_IITERL || op == BC_ILOOP;
  /* A recording that begins in a loop's last round leaves the loop, which would hide the real reason. */
  if (loop->reason && error == LJ_TRERR_LLEAVE) return;
  while (call && probe->sources[recording->calls[call].frame.source].kind != SCRIPT)
    call = recording->calls[call].caller;
  loop->obstacle = call && error != LJ_TRERR_LLEAVE ? recording->calls[call].frame : loop->start;
  loop->reason = REASONS[error];
  loop->bytecode = error == LJ_TRERR_NYIBC && bytecode < BC__MAX ? BYTECODES[bytecode] : "";
}

static void save_trace(Probe *probe, const jit_State *J, const GCtrace *T) {
  FailedLoop *loop = loop_of_trace(probe, J, 0);
  if (loop) *loop = probe->loops[--probe->loop_count];
  free(probe->traces[T->traceno]);
  probe->traces[T->traceno] = map_trace(&probe->recording, T);
}

static void observe(global_State *g, int event, const void *subject, uint32_t number) {
  Probe *probe = g->observer_data;
  Recording *recording = &probe->recording;
  const jit_State *J = G2J(g);
  switch (event) {
  case MOAI_STACK_MOVING:
  case MOAI_STACK_MOVED:
    set_busy(probe, event == MOAI_STACK_MOVING);
    break;
  case MOAI_PROTO_MADE:
  case MOAI_FUNCTION_FREED:
  case MOAI_TRACE_SAVED:
    set_busy(probe, 1);
    if (event == MOAI_PROTO_MADE) insert_proto(probe, subject);
    if (event == MOAI_FUNCTION_FREED) remove_code(probe, subject);
    if (event == MOAI_TRACE_SAVED) save_trace(probe, J, subject);
    set_busy(probe, 0);
    break;
  case MOAI_TRACE_STARTED:
    recording->call_count = recording->depth = 0;
    recording->labelled = REF_BASE;
    follow_recorder(probe);
    break;
  case MOAI_RECORDING:
    label_instructions(recording, J);
    follow_recorder(probe);
    break;
  case MOAI_UNROLLING: /* The next instructions are the loop's copy of instruction `number`. */
    label_instructions(recording, J);
    recording->current = recording->call_of[number];
    break;
  case MOAI_ASSEMBLING: /* Code is written backwards, so that of instruction `number` will end at `subject`. */
    label_instructions(recording, J);
    recording->end_of[number] = (uintptr_t)subject;
    break;
  case MOAI_TRACE_ABORTED:
    note_failure(probe, J, (TraceError)number);
    break;
  }
}

/* -- Exports ------------------------------------------------------------------------------------------------------ */

Probe *moai_probe_attach(lua_State *L, NameBinding name_binding, const void *context) {
  global_State *g = G(L);
  Probe *probe = LJ_GC64 && !g->observer ? calloc(1, sizeof *probe) : NULL;
  if (!probe) return NULL;
  probe->g = g;
  probe->node_count = 1;
  add_source(probe, "", NATIVE);
  add_source(probe, "[garbage collector]", NATIVE);
  add_source(probe, "[JIT compiler]", NATIVE);
  add_source(probe, "[other files]", NATIVE);
  /* The traces so far have no maps. */
  lj_trace_abort(g);
  lj_trace_flushall(L);
  index_heap(probe, name_binding, context);
  g->observer_data = probe;
  g->observer = observe;
  return probe;
}

void moai_probe_detach(Probe *probe) {
  if (!probe->g) return;
  moai_probe_set_timer(probe, 0);
  moai_probe_track_allocations(probe, 0);
  probe->g->observer = NULL;
  probe->g = NULL;
}

void moai_probe_free(Probe *probe) {
  uint32_t i;
  moai_probe_detach(probe);
  for (i = 0; i < probe->source_count; i++) free(probe->sources[i].name);
  for (i = 0; i < MAX_TRACES; i++) free(probe->traces[i]);
  free(probe->recording.calls);
  free(probe->index);
  free(probe);
}

const char *moai_probe_source(const Probe *probe, uint32_t source, int *is_file) {
  *is_file = source < probe->source_count && probe->sources[source].kind != NATIVE;
  return source < probe->source_count ? probe->sources[source].name : "";
}

const FailedLoop *moai_probe_failed_loop(const Probe *probe, uint32_t position) {
  return position < probe->loop_count ? &probe->loops[position] : NULL;
}
