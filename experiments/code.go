package experiments

import (
	"fmt"
	"io/fs"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/sourcecode"
	"github.com/bolab-project/bolab/plugins/host"
)

// A run's ID covers the code of bolab that the run uses: the part that all runs share, that of its kind of
// problem, and that of its built-in components. Each is all that can be reached from where it starts.

var ownCode = newCode(bolab.Source())

func newCode(files fs.FS) *sourcecode.Module {
	return &sourcecode.Module{
		Files: files,
		Ignored: []string{
			".", "internal/yamlfile", // defaults and keys show in the records
			"internal/output", "internal/spelling", "internal/sourcecode", "internal/procgroup", "plugins/proto/pluginv1",
		},
		Registries: []string{"[]Function", "[]sdk.Component"},
	}
}

// codeOf is [sourcecode.Module.Digest] for bolab's own source.
func codeOf(chosen string, roots ...string) string {
	digest, err := ownCode.Digest(chosen, roots...)
	if err != nil {
		panic(fmt.Sprintf("bolab.Source lacks some of the code of %v: %v", roots, err))
	}
	return digest
}

// Algorithms identifies the code that all runs share, such as the loop and the scoring.
func Algorithms() string { return codeOf("", "experiments.worker", "experiments.worker.run") }

// methodRecord returns the record of a method, in which the version of a built-in covers only the code that it uses.
func methodRecord(spec method.Spec) method.Record {
	for _, c := range []**host.Spec{&spec.Surrogate, &spec.Acquisition, &spec.Optimizer} {
		if *c != nil && (*c).Version == bolab.Digest() {
			narrowed := **c
			narrowed.Version = codeOf(narrowed.Name, "plugins/"+narrowed.Plugin+".Components", "plugins/sdk.Serve")
			*c = &narrowed
		}
	}
	return spec.Record()
}
