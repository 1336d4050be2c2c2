//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/bolab-project/bolab/study/store"
)

// suspendBetweenWrites makes Ctrl-Z wait for the end of a transaction, which would hold up everybody else who uses the store.
func suspendBetweenWrites() {
	requests := make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGTSTP)
	go func() {
		for range requests {
			resumed := make(chan os.Signal, 1)
			signal.Notify(resumed, syscall.SIGCONT)
			store.Idle(func() {
				// The user may have said fg by now. Once Go has handled SIGTSTP, it cannot give that its usual effect again.
				if len(resumed) == 0 && syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
					<-resumed
				}
			})
			signal.Stop(resumed)
			if len(requests) > 0 { // a second Ctrl-Z during the wait
				<-requests
			}
		}
	}()
}
