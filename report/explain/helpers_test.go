package explain

import (
	"io"
	"os"
	"testing"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/report/explain/trace"
)

// The names of two components that must stay text.
const awkwardSurrogate, awkwardAcquisition = `a_b&c"`, "<b></script><!--"

func builtins() []host.Builtin {
	return append(method.Builtins(), host.Builtin{Name: "awkward", Components: []sdk.Component{
		sdk.Surrogate(awkwardSurrogate, "A Gaussian process.", gp.New()), sdk.Acquisition(awkwardAcquisition, "A bound.", acquisition.UCB{Beta: 1}),
	}})
}

func TestMain(m *testing.M) {
	host.ServeBuiltin(builtins()...)
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// run makes so many steps, or the default number for 0.
func run(t testing.TB, function, surrogate, acquisition string, steps int) *trace.Trace {
	catalog := host.NewCatalog(io.Discard, builtins()...)
	defer catalog.Close()
	o := trace.Options{Function: function, Seed: 1001, Steps: steps}
	o.Surrogate.Name, o.Acquisition.Name = surrogate, acquisition
	return must(must(trace.New(t.Context(), o, catalog)).Run(t.Context()))
}
