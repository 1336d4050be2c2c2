package host

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

const (
	// closeGrace is how long a plugin may take to exit when it is asked to.
	closeGrace = 250 * time.Millisecond
	// deathGrace is how long a plugin that dropped its connection may take to
	// exit by itself, with its own status and last words.
	deathGrace = time.Second
)

// The reasons for which a process's context ends.
var (
	errLate   = errors.New("its deadline passed")
	errExited = errors.New("it exited")
	errFlood  = errors.New("it was killed for printing without end")
)

// process is one life of a plugin.
type process struct {
	// ctx is that of every stream. Ending it kills the process.
	ctx   context.Context
	end   context.CancelCauseFunc
	alarm *time.Timer // ends ctx with errLate

	// ready is closed when the start is over. The fields below wait for that.
	ready   chan struct{}
	runner  *runner
	client  *plugin.Client
	service pb.PluginServiceClient
	// description is nil until it has been asked for.
	description *pb.DescribeResponse
	// death is why the process is of no more use, once somebody has noticed.
	death error
}

// startProcess starts a plugin in the background.
func startProcess(program *program, output *output, limit time.Duration, secure bool) *process {
	p := &process{ready: make(chan struct{})}
	p.ctx, p.end = context.WithCancelCause(context.Background())
	p.alarm = time.AfterFunc(limit, func() { p.end(errLate) })
	output.stop = func() { p.end(errFlood) }
	p.runner = &runner{ctx: p.ctx, output: output, secure: secure}
	go func() {
		defer close(p.ready)
		defer p.alarm.Stop()
		if err := p.connect(program); err != nil {
			p.death = program.advise(p.startFailure(err, limit))
			return
		}
		go func() {
			<-p.runner.exited
			p.end(errExited)
		}()
	}()
	return p
}

func (p *process) connect(program *program) (err error) {
	if p.runner.cmd, err = program.newCommand(); err != nil {
		return err
	}
	var tlsConfig *tls.Config
	if p.runner.secure {
		if tlsConfig, p.runner.cmd.Env, err = mutualTLS(); err != nil {
			return err
		}
	}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:     wire.Handshake(),
		Plugins:             wire.Plugins(nil),
		AllowedProtocols:    []plugin.Protocol{plugin.ProtocolGRPC},
		RunnerFunc:          p.runner.prepare,
		UnixSocketConfig:    &plugin.UnixSocketConfig{TempDir: socketParent()},
		GRPCDialOptions:     wire.DialOptions(p.runner.secure),
		TLSConfig:           tlsConfig,
		SkipHostEnv:         true,
		StartTimeout:        noLimit, // the alarm sees to it
		Logger:              hclog.NewNullLogger(),
		PluginLogBufferSize: 16,
	})
	connection, err := p.client.Client()
	if err != nil {
		return err
	}
	context.AfterFunc(p.ctx, func() { connection.(*plugin.GRPCClient).Conn.Close() })
	service, err := connection.Dispense(wire.PluginName)
	p.service, _ = service.(pb.PluginServiceClient)
	return err
}

func (p *process) startFailure(err error, limit time.Duration) error {
	if p.runner.exited == nil {
		p.end(err)
		return fmt.Errorf("cannot start: %w", err)
	}
	if !p.runner.greeted.Load() {
		err = errExited // nothing else ends go-plugin's wait for the handshake
	}
	return fmt.Errorf("cannot start: %w", p.bury(err, limit))
}

// wait returns when the process has started, or failed to.
func (p *process) wait(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.death
	case <-ctx.Done():
		return ctx.Err()
	}
}

// call runs an exchange with the plugin. The process is killed if the exchange
// fails, passes its limit or outlasts ctx.
func (p *process) call(ctx context.Context, limit time.Duration, exchange func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.death != nil {
		return p.death
	}
	if ctx.Done() != nil {
		defer context.AfterFunc(ctx, func() { p.end(errors.New("it was stopped when a call was cancelled")) })()
	}
	p.alarm.Reset(limit)
	p.runner.output.forgive()
	err := exchange()
	p.alarm.Stop()
	if err == nil {
		return nil
	}
	if status.Code(err) == codes.Unavailable {
		select {
		case <-p.ctx.Done():
		case <-time.After(deathGrace):
		}
	}
	p.death = p.bury(err, limit)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return p.death
}

// bury kills the process because of err, unless it has ended for another
// reason, and returns the whole story.
func (p *process) bury(err error, limit time.Duration) error {
	p.end(err)
	<-p.runner.exited
	return fmt.Errorf("%w: %s%s", core.ErrUnavailable, p.reason(limit), p.runner.output.tail())
}

// reason says why the process, which has exited, came to its end.
func (p *process) reason(limit time.Duration) string {
	switch cause := context.Cause(p.ctx); {
	case errors.Is(cause, errExited):
		return "its process ended (" + p.runner.cmd.ProcessState.String() + ")"
	case errors.Is(cause, errLate) && limit > 0:
		return fmt.Sprintf("it was killed after %v without an answer (%s sets this limit)", limit.Round(time.Millisecond), timeoutVariable)
	case errors.Is(cause, io.EOF):
		return "it closed the stream without an answer"
	default:
		return status.Convert(cause).Message()
	}
}

// gone reports whether the process is known to be of no more use.
func (p *process) gone() bool { return p.ctx.Err() != nil }

// close asks the plugin to exit, kills it if it does not, and waits for its end.
func (p *process) close(grace time.Duration) (asked, killed bool) {
	closed := errors.New("it was closed")
	select {
	case <-p.ready:
	default:
		p.end(closed)
		<-p.ready
	}
	if asked = !p.gone(); asked {
		p.runner.closing.Store(true)
		go p.client.Kill() // which would wait for ever on a frozen plugin
		select {
		case <-p.runner.exited:
		case <-time.After(grace):
			killed = true
		}
		p.end(closed)
	}
	if p.runner.exited != nil {
		<-p.runner.exited
	}
	return asked, killed
}
