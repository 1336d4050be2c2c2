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

// shared holds the code on which every run depends, and plugins that of the built-in plugins.
var (
	//go:embed go.mod core/*.go core/design/*.* core/loop/*.go core/search/*.go core/space/*.go benchmarks/*.go
	//go:embed internal/indexed/*.go internal/lbfgs/*.go internal/linalg/*.go internal/logwarp/*.go internal/normal/*.go internal/simd/*.go internal/simd/*.s
	//go:embed experiments/run.go experiments/run_driver.go experiments/run_judge.go experiments/problem*.go experiments/results/front.go core/pareto/*.go internal/method/spec.go
	shared embed.FS
	//go:embed plugins/acquisition/*.go plugins/bnn/*.go plugins/gp/*.go plugins/optimizer/*.go plugins/randomforest/*.go
	plugins embed.FS
)

// Digest identifies the loop, the test problems and the numerical code. It
// changes with their source or the Go release, so nobody has to remember to
// raise a version number, but not with where or how the program was built.
var Digest = sync.OnceValue(func() string { return digest(shared, ".", runtime.Version()) })

// PluginDigest identifies the source of a built-in plugin. It is apart from
// [Digest], so that work on one model does not outdate the results of the others.
func PluginDigest(name string) string { return digest(plugins, "plugins/"+name, "") }

func digest(source embed.FS, folder, salt string) string {
	hash := sha256.New()
	fmt.Fprintln(hash, salt)
	err := fs.WalkDir(source, folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		content, err := source.ReadFile(path)
		fmt.Fprintln(hash, path, len(content))
		hash.Write(content)
		return err
	})
	if err != nil {
		panic(fmt.Sprintf("bolab: the source of %s is not embedded: %v", folder, err))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
