//go:build !linux

package experiments

import "os/exec"

// Only Linux pins workers. With no processor listed, the other two are never called.

func processors() []int { return nil }

func keepTo(int) {}

func ownCommand(string) *exec.Cmd { return nil }
