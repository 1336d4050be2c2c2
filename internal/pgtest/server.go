package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/bolab-project/bolab/internal/testneed"
)

// The one user, whose password needs escaping in a URL. Secret is a part of it that no escaping changes.
const (
	User     = "lab"
	Secret   = "hunter2x"
	Password = Secret + "@/:?&=% é"
)

// Mode is a way to stop a server.
type Mode syscall.Signal

// The modes, as pg_ctl names them. After an immediate stop, a server starts as it would after a crash.
const (
	Fast      = Mode(syscall.SIGINT)
	Immediate = Mode(syscall.SIGQUIT)
)

// Server is a running or stopped PostgreSQL server.
type Server struct {
	tb            testing.TB
	programs, dir string
	account       *syscall.SysProcAttr
	databases     atomic.Int32
	// process is nil while the server is stopped, and ended is closed when it has ended.
	process *os.Process
	ended   chan struct{}
}

// Start starts a server that lasts as long as the test, with further settings as NAME=VALUE.
func Start(tb testing.TB, settings ...string) *Server {
	tb.Helper()
	s := &Server{tb: tb, programs: findPrograms(tb)}
	var err error
	// The test's own temporary folder is closed to other users, and may be too long for a socket.
	s.dir, err = os.MkdirTemp("", "bolab-pg")
	s.check(err)
	tb.Cleanup(func() {
		s.Stop(Immediate)
		_ = os.RemoveAll(s.dir)
	})
	s.account = handOver(tb, s.dir)
	s.check(os.WriteFile(filepath.Join(s.dir, "password"), []byte(Password), 0o644))
	initdb := s.command("initdb", "--no-sync", "--auth=scram-sha-256", "--username="+User, "--pwfile=password", "--encoding=UTF8", "--no-locale", "-D", "data")
	if output, err := initdb.CombinedOutput(); err != nil {
		tb.Fatalf("initdb: %v\n%s", err, output)
	}
	// The server's crashes lose nothing that it has written, and syncing every file would make recovery slow.
	settings = append([]string{"fsync=off"}, settings...)
	s.check(os.WriteFile(filepath.Join(s.dir, "data", "postgresql.auto.conf"), []byte(strings.Join(settings, "\n")), 0o644))
	s.Resume()
	return s
}

// findPrograms returns the folder of the server's programs, which Debian keeps off the PATH.
func findPrograms(tb testing.TB) string {
	tb.Helper()
	told, _ := exec.Command("pg_config", "--bindir").Output()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	for _, name := range append([]string{"initdb", filepath.Join(strings.TrimSpace(string(told)), "initdb")}, debian...) {
		if path, err := exec.LookPath(name); err == nil {
			path, _ = filepath.EvalSymlinks(path)
			return filepath.Dir(path)
		}
	}
	testneed.Lacking(tb, "postgres", "neither PATH nor pg_config leads to initdb")
	return ""
}

func (s *Server) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

func (s *Server) command(program string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.programs, program), arguments...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"LC_ALL=C"}, s.account
	return cmd
}

// Stop stops the server if it is running, and waits until it has.
func (s *Server) Stop(mode Mode) {
	if s.process != nil {
		_ = s.process.Signal(syscall.Signal(mode)) // it may have ended by itself
		<-s.ended
		s.process = nil
	}
}

// Resume starts the server if it is stopped, and waits until it answers.
func (s *Server) Resume() {
	s.tb.Helper()
	if s.process != nil {
		return
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.check(err)
	defer log.Close()
	cmd := s.command("postgres", "-D", "data", "-k", s.dir, "-p", "5432", "-c", "listen_addresses=")
	cmd.Stdout, cmd.Stderr = log, log
	s.check(cmd.Start())
	ended := make(chan struct{})
	s.process, s.ended = cmd.Process, ended
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	for s.try(s.url("postgres"), `SELECT`) != nil {
		select {
		case <-ended:
			said, _ := os.ReadFile(log.Name())
			s.tb.Fatalf("the server did not start:\n%s", said)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// NewDatabase returns the URL of a new database, made with any given options of CREATE DATABASE.
// The URL holds the password, and has options, so that more can follow after &.
func (s *Server) NewDatabase(tb testing.TB, options ...string) string {
	tb.Helper()
	name := fmt.Sprint("db", s.databases.Add(1))
	s.Query(tb, s.url("postgres"), fmt.Sprint("CREATE DATABASE ", name, " ", strings.Join(options, " ")))
	return s.url(name)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://%s:%s@/%s?%s", User, escape(Password), database, s.place())
}

// place returns the options that lead to the server, whatever the environment says.
func (s *Server) place() string { return "host=" + escape(s.dir) + "&port=5432" }

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// Query runs SQL in a database, and scans its one row into any targets.
func (s *Server) Query(tb testing.TB, database, sql string, targets ...any) {
	tb.Helper()
	if err := s.try(database, sql, targets...); err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
}

func (s *Server) try(database, sql string, targets ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if len(targets) > 0 {
		return conn.QueryRow(ctx, sql).Scan(targets...)
	}
	_, err = conn.Exec(ctx, sql)
	return err
}
