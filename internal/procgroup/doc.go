// Package procgroup runs a program so that nothing it starts outlives it, or
// outlives this process, even when this process is killed. The program needs
// to know nothing of this.
//
// On Unix the program leads a process group. One small shell per process, the
// watchdog, holds a pipe from us and kills the groups when the pipe closes. A
// descendant that moves to a group of its own, as daemons do, is out of reach.
// On Windows the program runs in a job object.
package procgroup
