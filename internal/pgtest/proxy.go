package pgtest

import (
	"bytes"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Fault is what a network does to a connection, at a piece of data.
type Fault int

// The faults.
const (
	// Cut loses the data, and closes both ends.
	Cut Fault = iota + 1
	// Straggle closes the client's end at once, and still delivers the data a moment later.
	Straggle
	// Swallow loses the data and all that follows either way, and closes neither end.
	Swallow
)

// Proxy is a network between a server and its clients, on a loopback port of its own.
type Proxy struct {
	// URL leads through the proxy to the database.
	URL string

	vanished atomic.Bool
	trap     atomic.Pointer[trap]
}

type trap struct {
	text   []byte
	fault  Fault
	sprung chan struct{}
}

// NewProxy returns a proxy for one of the server's databases, which lasts as long as the test.
func (s *Server) NewProxy(tb testing.TB, database string) *Proxy {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	place := fmt.Sprint("sslmode=disable&host=127.0.0.1&port=", listener.Addr().(*net.TCPAddr).Port)
	p := &Proxy{URL: strings.Replace(database, s.place(), place, 1)}
	tb.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client, filepath.Join(s.dir, ".s.PGSQL.5432"), tb.Context().Done())
		}
	}()
	return p
}

// Vanish swallows everything on every connection, old or new, as if the clients' host had lost power.
func (p *Proxy) Vanish() { p.vanished.Store(true) }

// At has a fault strike the next piece of data, in either direction, that holds text. The channel is closed once it has.
func (p *Proxy) At(text string, fault Fault) <-chan struct{} {
	t := &trap{[]byte(text), fault, make(chan struct{})}
	p.trap.Store(t)
	return t.sprung
}

// link is one connection through the proxy.
type link struct {
	*Proxy
	client, server net.Conn
	swallowing     atomic.Bool
	// closing holds off the closing of the server's end while data straggles.
	closing sync.Mutex
}

func (p *Proxy) serve(client net.Conn, socket string, done <-chan struct{}) {
	defer client.Close()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{Proxy: p, client: client, server: server}
	go l.carry(client, server)
	go l.carry(server, client)
	<-done
}

func (l *link) carry(from, to net.Conn) {
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		fault := l.faultAt(buffer[:n])
		if fault == Swallow {
			l.swallowing.Store(true)
		}
		switch {
		case l.swallowing.Load() || l.vanished.Load():
			if err != nil {
				return
			}
		case err != nil || fault != 0:
			l.close(to, buffer[:n], fault)
			return
		default:
			_, _ = to.Write(buffer[:n]) // the other direction notices an end
		}
	}
}

func (l *link) faultAt(data []byte) Fault {
	if t := l.trap.Load(); t != nil && bytes.Contains(data, t.text) && l.trap.CompareAndSwap(t, nil) {
		close(t.sprung)
		return t.fault
	}
	return 0
}

func (l *link) close(to net.Conn, data []byte, fault Fault) {
	l.closing.Lock()
	defer l.closing.Unlock()
	l.client.Close()
	if fault == Straggle {
		const moment = 150 * time.Millisecond
		time.Sleep(moment)
		_, _ = to.Write(data)
		time.Sleep(moment)
	}
	l.server.Close()
}
