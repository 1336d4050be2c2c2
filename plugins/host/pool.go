package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Pool runs the plugins of one worker: one process for each, started when it is
// first needed. A pool and its parts belong to one goroutine at a time.
type Pool struct {
	output    io.Writer
	patience  patience
	secure    bool
	processes map[*program]*process
	dropped   atomic.Int64
	// unusable is why the pool starts nothing, or nil.
	unusable error
}

// NewPool returns an empty pool, which must be closed.
func (c *Catalog) NewPool() *Pool {
	p := &Pool{output: c.output, secure: needsTLS, processes: map[*program]*process{}}
	p.patience, p.unusable = readPatience()
	return p
}

// Start starts the plugins of specs side by side, and does not wait for them.
// A failure is reported when a part is opened.
func (p *Pool) Start(specs ...Spec) {
	for _, spec := range specs {
		if p.unusable == nil && spec.program != nil {
			p.start(spec.program)
		}
	}
}

// start returns a process of program that is running or starting.
func (p *Pool) start(program *program) *process {
	current := p.processes[program]
	if current != nil && !current.gone() {
		return current
	}
	if current != nil {
		current.close(closeGrace)
		why := current.death
		if why == nil {
			why = errors.New(current.reason(0))
		}
		// The rest of the story is what the plugin printed, which the user has seen.
		firstLine, _, _ := strings.Cut(why.Error(), "\n")
		current.runner.output.note("starting again, since " + strings.Replace(firstLine, core.ErrUnavailable.Error(), "it "+core.ErrUnavailable.Error(), 1))
	}
	p.processes[program] = startProcess(program, &output{user: p.output, name: program.name, dropped: &p.dropped}, p.patience.limit(0), p.secure)
	return p.processes[program]
}

// process returns a running process of program.
func (p *Pool) process(ctx context.Context, program *program) (*process, error) {
	if p.unusable != nil {
		return nil, p.unusable
	}
	started := p.start(program)
	return started, started.wait(ctx)
}

// Close ends the pool's processes, and with them its parts.
func (p *Pool) Close() { p.Shutdown(closeGrace) }

// Conduct is how a pool's last processes behaved, apart from their answers.
type Conduct struct {
	// Running reports that any was still there to be asked to exit, and
	// Lingered that one then had to be killed.
	Running, Lingered bool
}

// Shutdown is like Close, but gives the processes grace in which to exit.
func (p *Pool) Shutdown(grace time.Duration) Conduct {
	var closing sync.WaitGroup
	var running, lingered atomic.Bool
	for _, process := range p.processes {
		closing.Go(func() {
			asked, killed := process.close(grace)
			running.CompareAndSwap(false, asked)
			lingered.CompareAndSwap(false, killed)
		})
	}
	closing.Wait()
	p.processes, p.unusable = nil, errors.New("its pool is closed")
	return Conduct{Running: running.Load(), Lingered: lingered.Load()}
}

// Dropped returns how many bytes of its plugins' output the pool has left out, as there was too much.
func (p *Pool) Dropped() int64 { return p.dropped.Load() }

func (p *Pool) open(ctx context.Context, kind sdk.Kind, spec Spec) (*part, error) {
	if spec.Kind != kind || spec.program == nil {
		return nil, fmt.Errorf("%v is not of kind %s, or not from a catalog", spec.Entry, kind)
	}
	opened := &part{pool: p, spec: spec}
	_, err := opened.connect(ctx)
	if errors.Is(err, core.ErrUnavailable) {
		// The caller has no part yet on which to try again.
		_, err = opened.connect(ctx)
	}
	if err != nil {
		return nil, opened.blame("open", err)
	}
	return opened, nil
}
