package inventory

import (
	"flag"
	"io"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/golden"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

var update = flag.Bool("update", false, "write docs/components.md")

func TestManualIsCurrent(t *testing.T) {
	t.Setenv("BOLAB_PLUGIN_PATH", "")
	builtins, err := Find(t.Context(), host.NewCatalog(io.Discard, method.Builtins()...), "")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "../../docs/components.md", Manual(builtins), *update)
}

func TestWrite(t *testing.T) {
	entries := []host.Entry{{Description: sdk.Description{
		Kind: sdk.KindAcquisition, Name: "kg", Doc: "Looks\nahead. \x1b[2J", Traits: core.Traits{Needs: []core.Capability{core.Covariance}},
		Options: []sdk.Option{{Name: "draws", Default: 8, Min: new(1.0), Max: new(1e6), Doc: strings.Repeat("many ", 16)}},
	}}}
	for format, want := range map[output.Format]string{
		output.Table: "acquisition kg\n  Looks ahead. \"\\x1b[2J\" Needs covariance.\n    draws = 8 (a whole number from 1 to 1000000)\n" +
			"       " + strings.Repeat(" many", 14) + "\n        many many\n",
		output.CSV:  "acquisition,kg,,,draws,int,8,1,",
		output.JSON: "\"provides\": [],\n    \"needs\": [\n      \"covariance\"",
	} {
		var got strings.Builder
		if err := Write(&got, entries, format); err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("%s: got %v and\n%s\nwant in it\n%s", format, err, &got, want)
		}
	}
}
