//go:build unix && !linux

package procgroup

import (
	"io/fs"
	"syscall"
)

// attributes asks for a new session, not only a new group: a background group
// that touches our terminal would be stopped, silently.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func otherGroups(int) []int { return nil }

func isFiltering(int, fs.FileInfo) bool { return false }

func isDefunct(int) bool { return false }
