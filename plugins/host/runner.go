package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	pluginrunner "github.com/hashicorp/go-plugin/runner"

	"github.com/bolab-project/bolab/internal/procgroup"
)

// handshakePattern finds go-plugin's handshake at the end of a line: its two
// versions, network, address and protocol, and then perhaps a certificate.
var handshakePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(1\|\d+\|(?:unix|tcp)\|[^|]+\|\w+)(\|.*)?\s*$`)
})

// runner runs a process for go-plugin, which sees nothing of its output but the handshake.
type runner struct {
	cmd    *exec.Cmd
	output *output
	secure bool // whether the connection has mutual TLS, and so may use TCP
	// ctx ends when the process must die.
	ctx context.Context

	folder    string
	group     *procgroup.Group
	handshake chan string // gets the line, if any, and is closed
	greeted   atomic.Bool // whether there was one
	closing   atomic.Bool // whether the host, and not go-plugin, now decides when to kill
	// exited is closed once the process is gone with its output and folder. It
	// is nil unless the process started.
	exited chan struct{}
}

// prepare is go-plugin's RunnerFunc. It has made folder, and put its variables in spec.
func (r *runner) prepare(_ hclog.Logger, spec *exec.Cmd, folder string) (pluginrunner.Runner, error) {
	r.cmd.Env, r.folder = environment(append(spec.Env, r.cmd.Env...)), folder
	return r, nil
}

func (r *runner) Start(context.Context) error {
	forget, err := procgroup.RemoveOnExit(r.folder)
	if err != nil {
		_ = os.Remove(r.folder)
		return err
	}
	removeFolder := func() {
		_ = os.RemoveAll(r.folder)
		forget()
	}
	r.handshake = make(chan string, 1)
	stdout, stderr := &lineWriter{emit: r.stdoutLine}, &lineWriter{emit: r.output.line}
	r.cmd.Stdout, r.cmd.Stderr = stdout, stderr
	if r.group, err = procgroup.Start(r.cmd); err != nil {
		removeFolder()
		return err
	}
	r.exited = make(chan struct{})
	context.AfterFunc(r.ctx, r.group.Kill)
	go func() {
		<-r.group.Done()
		stdout.flush()
		stderr.flush()
		removeFolder()
		close(r.exited)
		close(r.handshake)
	}()
	return nil
}

// stdoutLine takes the handshake out of what the process prints.
func (r *runner) stdoutLine(line []byte) {
	var at []int
	if !r.greeted.Load() {
		at = handshakePattern().FindSubmatchIndex(line)
	}
	if at == nil {
		r.output.line(line)
		return
	}
	r.greeted.Store(true)
	if at[0] > 0 {
		r.output.line(line[:at[0]])
	}
	end := at[1]
	if !r.secure {
		end = at[3] // go-plugin panics on a certificate that it did not ask for
	}
	r.handshake <- string(line[at[0]:end])
}

func (r *runner) Stdout() io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		if line, ok := <-r.handshake; ok {
			fmt.Fprintln(writer, line)
		}
		writer.Close()
	}()
	return reader
}

func (r *runner) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (r *runner) Wait(context.Context) error {
	<-r.exited
	return r.group.Wait()
}

func (r *runner) Kill(context.Context) error {
	if !r.closing.Load() {
		r.group.Kill()
	}
	return nil
}

func (r *runner) PluginToHost(network, address string) (string, string, error) {
	if network == "tcp" && !r.secure {
		return "", "", fmt.Errorf("it listens on %s, which any local user can reach; want a socket in PLUGIN_UNIX_SOCKET_DIR", address)
	}
	return network, address, nil
}

func (r *runner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (r *runner) Name() string { return r.output.name }

func (r *runner) ID() string { return strconv.Itoa(r.cmd.Process.Pid) }

func (r *runner) Diagnose(context.Context) string { return "" }

// socketParent returns the folder in which a plugin's private one is made.
func socketParent() string {
	// A socket's path may have 103 bytes. go-plugin's folder takes 21, and 32
	// are the plugin's to name the socket.
	const longest = 50
	folder := os.TempDir()
	if os.PathSeparator == '/' && (len(folder) > longest || !filepath.IsAbs(folder) || strings.ContainsAny(folder, "|\n") || !exists(folder)) {
		return "/tmp"
	}
	return folder
}
