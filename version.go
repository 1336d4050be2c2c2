// Package bolab holds the default method of the Bayesian-optimisation
// framework, and its version. Package core/loop runs a method.
package bolab

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
)

// Version is the release that this source leads up to.
const Version = "0.1.0"

//go:embed go.mod core/*.go core/*/*.go core/design/*.txt benchmarks/*.go internal/*/*.go internal/simd/*.s
//go:embed plugins/*/*.go plugins/proto/wire/*.go experiments/*.go experiments/results/*.go study/command/*.go study/outcome/*.go study/spec/*.go
var source embed.FS

// Source returns the packages that may decide a suggestion or a run, from which an experiment works out the code that does.
func Source() fs.FS { return source }

// Digest changes with any edit of the [Source], and with the Go release, but not with where or how the program was built.
// So nobody has to remember to raise a version number for stored state to be dropped.
var Digest = sync.OnceValue(func() string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.Version())
	// Embedded files can always be read.
	_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			content, _ := source.ReadFile(path)
			fmt.Fprintln(hash, path, len(content))
			hash.Write(content)
		}
		return nil
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
})
