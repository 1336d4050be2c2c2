package wire

import (
	"cmp"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// quietSocket is a Unix socket that wakes no thread needlessly. With a
// net.UnixConn, each message wakes two besides its reader:
//
//   - Go polls a socket for room to write as well, so reading a message wakes
//     its sender. Here Go polls only an epoll instance that waits for input.
//   - A system call after an idle spell wakes the runtime's monitor thread.
//     Calls that cannot block are here made without telling the runtime.
type quietSocket struct {
	net.Conn // closed; it gives the addresses

	socket, input     *os.File
	onSocket, onInput syscall.RawConn
	monitored, wrote  atomic.Bool
	// skips is the number of reads that will not linger, and pause grows with their failures. Only Read uses them.
	skips, pause int
}

// quiet takes over conn if it is a Unix socket.
func quiet(conn net.Conn) (net.Conn, error) {
	original, ok := conn.(*net.UnixConn)
	if !ok {
		return conn, nil
	}
	defer original.Close()
	raw, err := original.SyscallConn()
	if err != nil {
		return nil, err
	}
	socket, err := duplicate(raw)
	if err != nil {
		return nil, err
	}
	input, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(socket))
	}
	// Go polls a new File if, and only if, it is non-blocking at that moment.
	err = cmp.Or(unix.SetNonblock(socket, false), unix.SetNonblock(input, true))
	s := &quietSocket{Conn: conn, socket: os.NewFile(uintptr(socket), "socket"), input: os.NewFile(uintptr(input), "epoll")}
	err = cmp.Or(err, unix.SetNonblock(socket, true), unix.EpollCtl(input, unix.EPOLL_CTL_ADD, socket, &unix.EpollEvent{Events: unix.EPOLLIN}))
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if cpus := new(unix.CPUSet); unix.SchedGetaffinity(0, cpus) != nil || cpus.Count() == 1 {
		s.skips = math.MaxInt
	}
	s.onSocket, _ = s.socket.SyscallConn() // only a nil File has none
	s.onInput, _ = s.input.SyscallConn()
	return s, nil
}

func duplicate(raw syscall.RawConn) (fd int, err error) {
	closed := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, cmp.Or(closed, err)
}

// transfer makes one non-blocking call of recvfrom or sendto.
func (s *quietSocket) transfer(call uintptr, p []byte) (n int, err error) {
	closed := s.onSocket.Control(func(fd uintptr) {
		count, _, errno := unix.RawSyscall6(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), unix.MSG_NOSIGNAL, 0, 0)
		if errno != 0 {
			err = errno
		} else {
			n = int(count)
		}
	})
	return n, cmp.Or(closed, err)
}

func (s *quietSocket) Read(p []byte) (n int, err error) {
	defer s.keepMonitored()
	if n = s.linger(p); n > 0 {
		return n, nil
	}
	closed := s.onInput.Read(func(input uintptr) bool {
		var event unix.EpollEvent
		if ready, _, _ := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, input, uintptr(unsafe.Pointer(&event)), 1, 0, 0, 0); ready == 0 {
			return false
		}
		n, err = s.transfer(unix.SYS_RECVFROM, p)
		return !errors.Is(err, unix.EAGAIN)
	})
	if err = cmp.Or(closed, err); err == nil && n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// linger reads what arrives just after the last message, in either direction, without
// going to sleep: to wake an idle processor takes longer than most answers do. Where the
// other side needs this processor, lingering only delays it, so each failure doubles a pause.
func (s *quietSocket) linger(p []byte) int {
	const window, longestPause = 80 * time.Microsecond, 255
	if s.skips > 0 {
		s.skips--
		return 0
	}
	for since := time.Now(); time.Since(since) < window; {
		runtime.Gosched()
		if n, _ := s.transfer(unix.SYS_RECVFROM, p); n > 0 { // an error is met again by the read that waits
			s.pause /= 2
			return n
		}
		if s.wrote.Swap(false) {
			since = time.Now()
		}
	}
	s.skips, s.pause = s.pause/4, min(2*s.pause+1, longestPause)
	return 0
}

// keepMonitored bounds the sleep of the monitor thread, without which nothing
// preempts the computation that a message may set off. It sleeps until the
// next timer, and an ordinary system call makes it look for that timer.
func (s *quietSocket) keepMonitored() {
	if s.monitored.CompareAndSwap(false, true) {
		time.AfterFunc(50*time.Millisecond, func() { s.monitored.Store(false) })
		_, _, _ = unix.Syscall(unix.SYS_GETPID, 0, 0, 0)
	}
}

func (s *quietSocket) Write(p []byte) (int, error) {
	n, err := s.transfer(unix.SYS_SENDTO, p)
	s.wrote.Store(true)
	if n == len(p) || (err != nil && !errors.Is(err, unix.EAGAIN)) {
		return n, err
	}
	// The socket is full: let Go poll it until the rest is written.
	fd, err := duplicate(s.onSocket)
	if err != nil {
		return n, err
	}
	polled := os.NewFile(uintptr(fd), "socket")
	defer polled.Close()
	rest, err := polled.Write(p[n:])
	return n + rest, err
}

func (s *quietSocket) Close() error {
	if s.onSocket != nil {
		// This ends a Write that is waiting on a duplicate.
		_ = s.onSocket.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_RDWR) })
	}
	return errors.Join(s.input.Close(), s.socket.Close())
}

func (s *quietSocket) SetDeadline(t time.Time) error { return s.input.SetDeadline(t) }

func (s *quietSocket) SetReadDeadline(t time.Time) error { return s.input.SetDeadline(t) }

// SetWriteDeadline does nothing. gRPC sets one only on its way to Close.
func (s *quietSocket) SetWriteDeadline(time.Time) error { return nil }
