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

// source holds the code that decides which points a run evaluates and what it finds there.
//
//go:embed go.mod core/*.go core/*/*.go core/design/*.txt benchmarks/*.go
//go:embed plugins/gp/*.go plugins/acquisition/*.go
//go:embed internal/lbfgs/*.go internal/linalg/*.go internal/normal/*.go internal/simd/*.go internal/simd/*.s
var source embed.FS

// Digest identifies the algorithms that are built in. It changes with their
// source or the Go release, so nobody has to remember to raise a version
// number, but not with where or how the program was built.
var Digest = sync.OnceValue(func() string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.Version())
	// Reading embedded files cannot fail.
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
