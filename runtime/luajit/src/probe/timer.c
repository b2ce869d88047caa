/* Interrupts the thread that runs Lua at regular times, and samples it.
**
** LuaJIT's own profiler has a timer for the whole process, which counts the time of every thread, may fire on any of
** them, and ticks only as often as the kernel does. These timers follow real time, and interrupt one thread. */
#define _GNU_SOURCE
#include "probe.h"

#if LJ_TARGET_WINDOWS

/* Another thread suspends Lua's thread for each sample. */

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack. Without it a timer ticks 64 times a second. */
#define HIGH_RESOLUTION 2

struct Timer {
  Probe *probe;
  HANDLE target, clock, thread;
  LARGE_INTEGER interval;
  volatile LONG is_stopping;
};

static DWORD WINAPI run(void *data) {
  Timer *timer = data;
  while (!timer->is_stopping && SetWaitableTimer(timer->clock, &timer->interval, 0, NULL, NULL, FALSE)) {
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER};
    WaitForSingleObject(timer->clock, INFINITE);
    if (!timer->probe->is_active || SuspendThread(timer->target) == (DWORD)-1) continue;
    /* This call returns only when the thread has really stopped. */
    if (GetThreadContext(timer->target, &context)) {
#if LJ_TARGET_X64
      Registers registers = {context.Rip, context.Rsp, 0, context.Rdx, context.Rsi, context.Rbp};
#else
      Registers registers = {0, UINTPTR_MAX};
#endif
      moai_probe_sample(timer->probe, &registers);
    }
    ResumeThread(timer->target);
  }
  return 0;
}

static void stop(Timer *timer) {
  InterlockedExchange(&timer->is_stopping, 1);
  if (timer->thread) WaitForSingleObject(timer->thread, INFINITE);
  if (timer->thread) CloseHandle(timer->thread);
  if (timer->clock) CloseHandle(timer->clock);
  if (timer->target) CloseHandle(timer->target);
}

static int start(Timer *timer, Probe *probe, uint32_t microseconds) {
  timer->probe = probe;
  /* In units of 100 ns. A negative time is relative. */
  timer->interval.QuadPart = -10 * (LONGLONG)microseconds;
  timer->target = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
  timer->clock = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
  if (!timer->clock) timer->clock = CreateWaitableTimerExW(NULL, NULL, 0, TIMER_ALL_ACCESS);
  if (timer->target && timer->clock) timer->thread = CreateThread(NULL, 0, run, timer, 0, NULL);
  if (timer->thread) SetThreadPriority(timer->thread, THREAD_PRIORITY_TIME_CRITICAL); else stop(timer);
  return timer->thread != NULL;
}

#else

/* Lua's thread gets a signal for each sample. */

#include <signal.h>
#include <time.h>
#include <unistd.h>

/* A signal may arrive after its timer has gone, so the handler stays, and finds the probe here. */
static __thread Probe *volatile sampled_probe;

static Registers registers_of(const ucontext_t *context) {
#if defined(__linux__) && LJ_TARGET_X64
  const greg_t *r = context->uc_mcontext.gregs;
  return (Registers){r[REG_RIP], r[REG_RSP], 0, r[REG_RDX], r[REG_RBX], r[REG_RBP]};
#elif defined(__linux__) && LJ_TARGET_ARM64
  const mcontext_t *r = &context->uc_mcontext;
  return (Registers){r->pc, r->sp, r->regs[30], r->regs[19], r->regs[21], r->regs[19]};
#elif defined(__APPLE__) && LJ_TARGET_X64
  const __typeof__(context->uc_mcontext->__ss) *r = &context->uc_mcontext->__ss;
  return (Registers){r->__rip, r->__rsp, 0, r->__rdx, r->__rbx, r->__rbp};
#elif defined(__APPLE__) && LJ_TARGET_ARM64
  const __typeof__(context->uc_mcontext->__ss) *r = &context->uc_mcontext->__ss;
  return (Registers){r->__pc, r->__sp, r->__lr, r->__x[19], r->__x[21], r->__x[19]};
#else
  /* With a stack pointer above all frames, a walk finds no Lua. */
  return (Registers){0, UINTPTR_MAX};
#endif
}

static void on_signal(int number, siginfo_t *info, void *context) {
  Probe *probe = sampled_probe;
  Registers registers = registers_of(context);
  if (probe) moai_probe_sample(probe, &registers);
}

static int catch_signal(Probe *probe) {
  struct sigaction action = {.sa_flags = SA_SIGINFO | SA_RESTART};
  action.sa_sigaction = on_signal;
  sigemptyset(&action.sa_mask);
  if (sampled_probe || sigaction(SIGPROF, &action, NULL) != 0) return 0;
  sampled_probe = probe;
  return 1;
}

#ifdef __linux__

/* The kernel sends the signal. A thread could be late on a busy machine, and so miss the short frames. */

#include <sys/syscall.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

struct Timer {
  timer_t id;
};

static int start_signals(Timer *timer, struct timespec interval) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
  event.sigev_notify_thread_id = syscall(SYS_gettid);
  if (timer_create(CLOCK_MONOTONIC, &event, &timer->id) != 0) return 0;
  timer_settime(timer->id, 0, &(struct itimerspec){interval, interval}, NULL);
  return 1;
}

static void stop_signals(Timer *timer) { timer_delete(timer->id); }

#else

#include <pthread.h>

struct Timer {
  pthread_t target, thread;
  struct timespec interval;
  int is_stopping;
};

static void *run(void *data) {
  Timer *timer = data;
  while (!__atomic_load_n(&timer->is_stopping, __ATOMIC_RELAXED)) {
    nanosleep(&timer->interval, NULL);
    pthread_kill(timer->target, SIGPROF);
  }
  return NULL;
}

static int start_signals(Timer *timer, struct timespec interval) {
  timer->target = pthread_self();
  timer->interval = interval;
  return pthread_create(&timer->thread, NULL, run, timer) == 0;
}

static void stop_signals(Timer *timer) {
  __atomic_store_n(&timer->is_stopping, 1, __ATOMIC_RELAXED);
  pthread_join(timer->thread, NULL);
}

#endif

static void stop(Timer *timer) {
  sampled_probe = NULL;
  stop_signals(timer);
}

static int start(Timer *timer, Probe *probe, uint32_t microseconds) {
  if (!catch_signal(probe)) return 0;
  if (start_signals(timer, (struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000})) return 1;
  sampled_probe = NULL;
  return 0;
}

#endif

int moai_probe_set_timer(Probe *probe, uint32_t microseconds) {
  if (probe->timer && !microseconds) {
    stop(probe->timer);
    free(probe->timer);
    probe->timer = NULL;
  } else if (!probe->timer && microseconds && probe->g) {
    Timer *timer = calloc(1, sizeof *timer);
    if (timer && start(timer, probe, microseconds)) probe->timer = timer; else free(timer);
  }
  return probe->timer != NULL;
}
