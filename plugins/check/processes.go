package check

import (
	"context"
	"fmt"
	"time"

	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// exitGrace is far longer than a pool's own, as Python can take seconds to unload its libraries on a busy machine.
const exitGrace = 10 * time.Second

// processes opens one component's parts, with a pool for each fresh process.
type processes struct {
	catalog *host.Catalog
	spec    host.Spec
	pools   []*host.Pool
}

func (p *processes) open(ctx context.Context, fresh bool) (any, error) {
	if fresh {
		p.pools = append(p.pools, p.catalog.NewPool())
	}
	switch pool := p.pools[len(p.pools)-1]; p.spec.Kind {
	case sdk.KindSurrogate:
		return pool.Surrogate(ctx, p.spec)
	case sdk.KindAcquisition:
		return pool.Acquisition(ctx, p.spec)
	case sdk.KindOptimizer:
		return pool.Optimizer(ctx, p.spec)
	default:
		return pool.Problem(ctx, p.spec)
	}
}

func (p *processes) close() {
	for _, pool := range p.pools {
		pool.Close()
	}
}

func (p *processes) checkExit(grace time.Duration) conformance.Result {
	const name = "exits when asked"
	result := conformance.Result{Check: name, Status: conformance.Skipped, Note: "no process was left"}
	for _, pool := range p.pools {
		switch conduct := pool.Shutdown(grace); {
		case conduct.Lingered:
			return conformance.Result{
				Check: name, Status: conformance.Failed,
				Expected: fmt.Sprint("an exit within ", grace), Got: fmt.Sprintf("plugin %s had to be killed", p.spec.Plugin),
				Fix: "exit on /plugin.GRPCController/Shutdown, as the SDKs do, and end a wrapper script with exec",
			}
		case conduct.Running:
			result = conformance.Result{Check: name}
		}
	}
	return result
}

func (p *processes) checkOutput() conformance.Result {
	const name = "prints in moderation"
	var dropped int64
	for _, pool := range p.pools {
		dropped += pool.Dropped()
	}
	if dropped == 0 {
		return conformance.Result{Check: name}
	}
	return conformance.Result{
		Check: name, Status: conformance.Failed,
		Expected: "no more output than bolab passes on",
		Got:      fmt.Sprintf("plugin %s flooded its output, and %d bytes were left out", p.spec.Plugin, dropped),
		Fix:      "remove printing and warnings from calls that come thousands of times in a run",
	}
}
