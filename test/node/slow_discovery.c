// Preloaded into a process, this spoils the datagrams that announce DDS readers,
// for as long as the file named by SLOW_DISCOVERY exists.
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t recvfrom(int socket, char *data, size_t capacity, int flags, void *from, void *from_size) {
  static const char announcer[] = {0, 0, 4, 0xc2}; // RTPS's built-in writer of subscriptions.
  ssize_t size = syscall(SYS_recvfrom, socket, data, capacity, flags, from, from_size);
  if (size > 0 && memmem(data, size, announcer, sizeof announcer) && access(getenv("SLOW_DISCOVERY"), F_OK) == 0) data[0] = 0;
  return size;
}
