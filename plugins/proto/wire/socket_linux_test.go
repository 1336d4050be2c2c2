package wire

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bolab-project/bolab/core"
)

func socketPair(t *testing.T) (ends [2]net.Conn) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	for i := 0; i < 2 && err == nil; i++ {
		file := os.NewFile(uintptr(fds[i]), "socket")
		if ends[i], err = net.FileConn(file); err == nil {
			ends[i], err = quiet(ends[i])
		}
		file.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ends[0].Close(); ends[1].Close() })
	return ends
}

func TestQuietSocketCarriesMoreThanItHolds(t *testing.T) {
	ends, values := socketPair(t), make([]float64, 1<<19)
	random := core.Seed(1).Rand()
	for i := range values {
		values[i] = random.Float64()
	}
	go func() {
		_, _ = ends[0].Write(Bytes(values))
		ends[0].Close()
	}()
	if got, err := io.ReadAll(ends[1]); err != nil || !bytes.Equal(got, Bytes(values)) {
		t.Errorf("read %d bytes, %v", len(got), err)
	}
	if _, err := ends[1].Write([]byte{1}); !errors.Is(err, unix.EPIPE) {
		t.Errorf("writing to a closed peer gave %v", err)
	}
}

func TestQuietSocketStopsWaiting(t *testing.T) {
	end := socketPair(t)[0]
	_ = end.SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := end.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a late read gave %v", err)
	}
	_ = end.SetDeadline(time.Time{})
	results := make(chan error)
	for _, call := range []func([]byte) (int, error){end.Read, end.Write} {
		go func() {
			_, err := call(make([]byte, 16<<20))
			results <- err
		}()
	}
	time.Sleep(10 * time.Millisecond)
	end.Close()
	if read, write := <-results, <-results; read == nil || write == nil {
		t.Errorf("Close gave the errors %v and %v", read, write)
	}
}
