package scheduler

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const monitorSlack = 4_000_000

// With so many goroutines each holding a thread, every thread that can run one is asked.
func TestGoroutinesKeepTheirPreciseTimers(t *testing.T) {
	const threads = 64
	var asked, done sync.WaitGroup
	asked.Add(threads)
	for range threads {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			if slack, _, _ := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_TIMERSLACK, 0, 0); slack == monitorSlack {
				t.Error("a goroutine runs on a thread with the monitor's slack")
			}
			asked.Done()
			asked.Wait()
		})
	}
	done.Wait()
}

func TestOneThreadIsSlowed(t *testing.T) {
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	slowed := 0
	for _, thread := range threads {
		slack, err := os.ReadFile("/proc/" + thread.Name() + "/timerslack_ns")
		if errors.Is(err, fs.ErrPermission) {
			t.Skip("reading another thread's slack needs CAP_SYS_NICE")
		}
		if strings.TrimSpace(string(slack)) == strconv.Itoa(monitorSlack) {
			slowed++
		}
	}
	if slowed != 1 {
		t.Errorf("%d of %d threads are slowed", slowed, len(threads))
	}
}
