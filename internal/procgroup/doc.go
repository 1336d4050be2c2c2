// Package procgroup runs a program so that nothing it starts outlives it, or
// outlives this process, even when this process is killed. The program needs
// to know nothing of this.
//
// On Unix the program leads a session and a process group, so it has no
// terminal and does not feel Ctrl-C. One small shell per process, the watchdog,
// holds a pipe from us and kills the groups when the pipe closes. A descendant
// that leaves the session, as daemons do, is out of reach, and so is one that
// leaves the group on systems other than Linux. What such a process prints
// after the program has exited is not part of the output.
//
// On Windows the program runs in a job object.
package procgroup
