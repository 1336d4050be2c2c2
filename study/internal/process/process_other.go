//go:build !linux && !darwin && !windows

package process

import (
	"errors"
	"syscall"
)

func (*identity) addSystem() {}

func (id identity) isRunning() bool { return !errors.Is(syscall.Kill(id.PID, 0), syscall.ESRCH) }
