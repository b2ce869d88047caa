/* Walks the Lua stack of a thread that has been stopped at any instruction, and counts the stacks in a tree of fixed
** size. A walk runs in a signal handler, so it takes no lock and allocates nothing. */
#include "probe.h"

#include "lj_bc.h"
#include "lj_ccall.h"
#include "lj_vm.h"

/* How many words below the interpreter's frame a helper may have saved the interpreter's registers in. */
#define SAVED_REGISTERS 12
/* How far below a trace's frame the return address of its call may lie. On x86 it is the first word. */
#define RETURN_ADDRESS_WORDS 64

static int is_done(const Walk *walk) { return walk->depth == (walk->finds_script ? 1 : MAX_DEPTH); }

static void add(const Probe *probe, Walk *walk, Frame frame) {
  int is_wanted = walk->finds_script ? probe->sources[frame.source].kind == SCRIPT : frame.source != HIDDEN;
  if (is_wanted && !is_done(walk)) walk->frames[walk->depth++] = frame;
}

Frame moai_probe_frame(const Probe *probe, const Code *code, const BCIns *instruction) {
  GCproto *pt = (GCproto *)code->address;
  BCPos position;
  if (!code->is_proto || probe->sources[code->source].kind == NATIVE) return (Frame){code->source};
  position = instruction ? proto_bcpos(pt, instruction) : 0;
  return (Frame){code->source, pt->firstline, lj_debug_line(pt, position < pt->sizebc ? position : 0)};
}

/* The prototype that a program counter is in. As in the interpreter, it points to the next instruction. */
static const Code *code_of_pc(const Probe *probe, uintptr_t pc) {
  const Code *code = pc % sizeof(BCIns) ? NULL : code_below(probe, pc);
  GCproto *pt = code && code->is_proto ? (GCproto *)code->address : NULL;
  return pt && pc >= (uintptr_t)proto_bc(pt) && pc <= (uintptr_t)(proto_bc(pt) + pt->sizebc) ? code : NULL;
}

static int add_pc(const Probe *probe, Walk *walk, uintptr_t pc) {
  const Code *code = code_of_pc(probe, pc);
  if (code) add(probe, walk, moai_probe_frame(probe, code, (const BCIns *)pc - 1));
  return code != NULL;
}

/* Adds a frame's function if that is a known C function. The function itself is not read, as it may have been freed. */
static int add_native(const Probe *probe, Walk *walk, cTValue *frame) {
  const Code *code = tvisfunc(frame - 1) ? code_at(probe, gcval(frame - 1)) : NULL;
  if (code && !code->is_proto) add(probe, walk, (Frame){code->source});
  return code && !code->is_proto;
}

/* Adds a function that is certain to be alive. */
static void add_function(const Probe *probe, Walk *walk, GCfunc *fn, const BCIns *instruction) {
  const Code *code = code_at(probe, isluafunc(fn) ? (void *)funcproto(fn) : (void *)fn);
  if (code) add(probe, walk, moai_probe_frame(probe, code, instruction));
}

static cTValue *bottom_of(const lua_State *L) { return tvref(L->stack) + LJ_FR2; }

static int is_in_stack(const lua_State *L, uintptr_t base) {
  return base % sizeof(TValue) == 0 && base > (uintptr_t)(bottom_of(L) + 1) &&
         base < (uintptr_t)(tvref(L->stack) + L->stacksize);
}

/* Adds the callers of a frame, down to the frame `last`. It stops at the first link that makes no sense. */
static void add_callers(const Probe *probe, Walk *walk, const lua_State *L, cTValue *frame, cTValue *last) {
  while (frame > last && !is_done(walk)) {
    cTValue *callee = frame;
    if (frame_islua(callee)) {
      if (!add_pc(probe, walk, (uintptr_t)frame_pc(callee))) return;
      frame = frame_prevl(callee);
      continue;
    }
    if (frame_sized(callee) <= 0 || frame_sized(callee) >= (char *)callee - (char *)bottom_of(L)) return;
    frame = frame_prevd(callee);
    /* A function with `...` has two frames, and has been added for the upper one. */
    if (frame_iscont(callee)) add_pc(probe, walk, (uintptr_t)frame_contpc(callee));
    else if (!frame_isvarg(callee)) add_native(probe, walk, frame);
  }
}

void moai_probe_walk_recorded(const Probe *probe, Walk *walk) {
  const jit_State *J = G2J(probe->g);
  add_function(probe, walk, curr_func(J->L), J->pc);
  add_callers(probe, walk, J->L, J->L->base - 1, J->L->base - J->baseslot + LJ_FR2);
}

/* -- Compiled code ------------------------------------------------------------------------------------------------ */

/* Adds the calls that the code before `offset` comes from. Both a return address and an interrupt point past the
** instruction that has taken the time. */
static void add_inlined_calls(const Probe *probe, Walk *walk, const TraceMap *map, uintptr_t offset) {
  uint32_t low = 0, high = map->span_count - 1, call;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (map->spans[middle].end < offset) low = middle + 1; else high = middle;
  }
  for (call = map->spans[low].call; call; call = map->calls[call].caller) add(probe, walk, map->calls[call].frame);
}

/* Where a running trace is, even if it has called a function. */
static uintptr_t offset_in_trace(const TraceMap *map, const Registers *registers, uintptr_t cframe) {
  const uintptr_t *word = (const uintptr_t *)(cframe - (CFRAME_SIZE_JIT - CFRAME_SIZE) - map->stack_adjustment);
  int count;
  if (registers->instruction - map->start < map->size) return registers->instruction - map->start;
  if (registers->link - map->start < map->size) return registers->link - map->start;
  for (count = 0; count < RETURN_ADDRESS_WORDS && (uintptr_t)--word >= registers->stack; count++)
    if (*word - map->start < map->size) return *word - map->start;
  return 0;
}

/* -- The interpreter ---------------------------------------------------------------------------------------------- */

/* lj_vm_ffi_call is the last routine of the interpreter. */
static int is_in_interpreter(uintptr_t address) {
  return address >= (uintptr_t)lj_vm_asm_begin && address < (uintptr_t)lj_vm_ffi_call;
}

static int is_base(const lua_State *L, uintptr_t base) { return is_in_stack(L, base) && tvisfunc((cTValue *)base - 2); }

/* The interpreter calls some helpers, such as `sin`, without storing BASE and PC. Those are then still in their
** registers, or among the registers that the helper has saved. */
static void recover_registers(const Probe *probe, const lua_State *L, const Registers *registers, uintptr_t cframe,
                              uintptr_t *base, uintptr_t *pc) {
  const uintptr_t *word = (const uintptr_t *)cframe;
  int has_base = is_base(L, registers->saved_base), has_pc = code_of_pc(probe, registers->pc) != NULL, count;
  if (has_base) *base = registers->saved_base;
  if (has_pc) *pc = registers->pc;
  for (count = 0; count < SAVED_REGISTERS && (uintptr_t)--word >= registers->stack; count++) {
    /* In place of BASE, the interpreter keeps `L` in that register when it has stored BASE there. */
    if (!has_base && *word == (uintptr_t)L) has_base = 1;
    if (!has_base && (has_base = is_base(L, *word))) *base = *word;
    if (!has_pc && (has_pc = code_of_pc(probe, *word) != NULL)) *pc = *word;
  }
}

/* The thread that has called `coroutine.resume` for this one, if any. Its interpreter's frame is the next one up. */
static const lua_State *resumer_of(const lua_State *L) {
  char *cframe = L->cframe, *outer;
  for (; cframe && !cframe_canyield(cframe); cframe = outer)
    if ((outer = cframe_prev(cframe_raw(cframe))) <= cframe) return NULL;
  if (!cframe) return NULL;
  outer = (char *)cframe_raw(cframe) + CFRAME_SIZE;
  return is_in_interpreter(((uintptr_t *)outer)[-1]) ? cframe_L(outer) : NULL;
}

/* Adds the function that is running, with those that it is inlined in. Returns the base of the outermost of these. */
static uintptr_t add_running(const Probe *probe, Walk *walk, const lua_State *L, const Registers *registers) {
  const jit_State *J = G2J(probe->g);
  int32_t state = probe->g->vmstate;
  uintptr_t cframe = (uintptr_t)cframe_raw(L->cframe), trace_base = (uintptr_t)tvref(probe->g->jit_base);
  uintptr_t base = (uintptr_t)L->base, pc = (uintptr_t)cframe_pc(cframe);
  if (state >= 0 || state == ~LJ_VMST_EXIT) {
    const TraceMap *map = probe->traces[(state >= 0 ? (uint32_t)state : J->parent) % MAX_TRACES];
    if (map && state >= 0) add_inlined_calls(probe, walk, map, offset_in_trace(map, registers, cframe));
    if (map && state < 0 && J->exitno < map->exit_count) add_inlined_calls(probe, walk, map, map->exits[J->exitno] + 1);
    return trace_base ? trace_base : base;
  }
  if (state == ~LJ_VMST_GC && is_base(L, trace_base)) {
    /* A trace has called the collector, which keeps the trace's function alive. */
    add_function(probe, walk, funcV((cTValue *)trace_base - 2), NULL);
    return trace_base;
  }
  if (state == ~LJ_VMST_INTERP && is_in_interpreter(registers->instruction) && is_in_stack(L, registers->base)) {
    base = registers->base;
    pc = registers->pc;
  } else if (state == ~LJ_VMST_INTERP && registers->instruction) {
    recover_registers(probe, L, registers, cframe, &base, &pc);
  }
  if (!is_in_stack(L, base) || add_native(probe, walk, (cTValue *)base - 1)) return base;
  /* During a call or a return, PC belongs to the caller. */
  if (state != ~LJ_VMST_C && pc != (uintptr_t)frame_pc((cTValue *)base - 1)) add_pc(probe, walk, pc);
  return base;
}

void moai_probe_walk(const Probe *probe, const Registers *registers, Walk *walk) {
  const lua_State *L = (const lua_State *)gcref(probe->g->cur_L);
  int32_t state = probe->g->vmstate;
  uintptr_t base;
  if (state == ~LJ_VMST_GC) add(probe, walk, (Frame){COLLECTOR});
  if (state == ~LJ_VMST_RECORD || state == ~LJ_VMST_OPT || state == ~LJ_VMST_ASM) add(probe, walk, (Frame){COMPILER});
  /* A thread that is not running has no frame on the machine's stack. */
  if (!L || (uintptr_t)cframe_raw(L->cframe) < registers->stack) return;
  base = add_running(probe, walk, L, registers);
  while (is_in_stack(L, base) && !is_done(walk)) {
    add_callers(probe, walk, L, (cTValue *)base - 1, bottom_of(L));
    if (!(L = resumer_of(L))) break;
    base = (uintptr_t)L->base;
  }
}

/* -- The tree of samples ------------------------------------------------------------------------------------------ */

/* Finds or adds a node. When the tree is full, the parent stands in for a new one. */
static uint32_t child_of(Probe *probe, uint32_t parent, Frame frame) {
  uint32_t slot = (parent * 0x9e3779b1u + frame.source * 0x85ebca6bu + frame.first_line * 0xc2b2ae35u) >> 8, number;
  for (; (number = probe->node_table[slot %= 2 * MAX_NODES]); slot++) {
    const StackNode *node = &probe->nodes[number];
    if (node->parent == parent && node->source == frame.source && node->first_line == frame.first_line) return number;
  }
  if (probe->node_count == MAX_NODES) return parent;
  probe->nodes[probe->node_count] = (StackNode){parent, frame.source, frame.first_line};
  return probe->node_table[slot] = probe->node_count++;
}

void moai_probe_sample(Probe *probe, const Registers *registers) {
  uint32_t node = 0;
  Walk walk;
  if (!probe->is_active || probe->is_busy) return;
  walk.depth = walk.finds_script = 0;
  moai_probe_walk(probe, registers, &walk);
  while (walk.depth) node = child_of(probe, node, walk.frames[--walk.depth]);
  if (probe->nodes[node].samples++ == 0) probe->sampled[probe->sampled_count++] = node;
}

void moai_probe_set_active(Probe *probe, int is_active) {
  probe->is_active = is_active;
  /* A stack that could not grow has not reported the end of its move. */
  set_busy(probe, 0);
}

uint32_t moai_probe_take_stack(Probe *probe, Frame *frames, uint32_t *depth) {
  uint32_t node, samples;
  if (!probe->sampled_count) return 0;
  set_busy(probe, 1);
  node = probe->sampled[--probe->sampled_count];
  samples = probe->nodes[node].samples;
  probe->nodes[node].samples = 0;
  for (*depth = 0; node; node = probe->nodes[node].parent)
    frames[(*depth)++] = (Frame){probe->nodes[node].source, probe->nodes[node].first_line};
  if (!probe->sampled_count && probe->node_count > MAX_NODES / 2) {
    memset(probe->node_table, 0, sizeof probe->node_table);
    probe->node_count = 1;
  }
  set_busy(probe, 0);
  return samples;
}
