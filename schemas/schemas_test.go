package schemas

import (
	"flag"
	"io"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/internal/golden"
	"github.com/bolab-project/bolab/internal/inventory"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
)

var update = flag.Bool("update", false, "write the schemas")

func TestFilesAreCurrent(t *testing.T) {
	t.Setenv("BOLAB_PLUGIN_PATH", "")
	builtins, err := inventory.Find(t.Context(), host.NewCatalog(io.Discard, method.Builtins()...), "")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names {
		schema, err := For(name, builtins)
		if err != nil {
			t.Fatal(err)
		}
		golden.Check(t, name+".schema.json", string(schema), *update)
		for _, word := range []string{`"const": "ucb"`, `"beta": {`, `"sobol"`} {
			if !strings.Contains(string(schema), word) {
				t.Errorf("the schema of a %s does not offer %s", name, word)
			}
		}
	}
}
