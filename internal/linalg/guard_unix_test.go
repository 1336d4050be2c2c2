//go:build unix

package linalg

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded returns a small matrix without padding that touches an unreadable
// page at its start or at its end.
func guarded(t *testing.T, rows, cols int, atEnd bool) Matrix {
	page := os.Getpagesize()
	size := (8*rows*cols + page - 1) / page * page
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	data := unsafe.Slice((*float64)(unsafe.Pointer(&memory[page])), size/8)
	if atEnd {
		data = data[len(data)-rows*cols:]
	}
	return Matrix{rows, cols, cols, data[:rows*cols]}
}

// A read whose value is thrown away gets past the fences of the other tests.
// Here it faults, which fails the test with a panic.
func TestNoStrayReads(t *testing.T) {
	debug.SetPanicOnFault(true)
	for _, atEnd := range []bool{false, true} {
		create := func(rows, cols int) Matrix { return guarded(t, rows, cols, atEnd) }
		for _, n := range upTo(34) {
			onEveryPath(t, func(t *trial) Matrix {
				callEverything(t.T, create, n, 35-n)()
				return Matrix{}
			})
		}
	}
}
