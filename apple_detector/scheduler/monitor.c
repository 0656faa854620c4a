#include <pthread.h>
#include <sys/prctl.h>

#define MONITOR_SLACK 4000000 // Nanoseconds by which the kernel may stretch each of its sleeps.

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

// The linker sends Go's own requests for threads here, and the first is for the monitor.
// Without privileges, a thread can give another its timer slack only by creating it.
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  static long usual;
  long own = prctl(PR_GET_TIMERSLACK), given = usual;
  if (!usual) usual = own, given = MONITOR_SLACK;
  prctl(PR_SET_TIMERSLACK, given); // Not simply its own: the monitor creates threads too.
  int error = __real_pthread_create(thread, attributes, run, argument);
  prctl(PR_SET_TIMERSLACK, own);
  return error;
}
