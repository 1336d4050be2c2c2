package host

import (
	"os"
	"slices"
	"strings"
)

// environment returns ours without what a plugin must not see, followed by the
// settings that are ours to make. Of two equal names, a command takes the last.
func environment(handshake []string) []string {
	return slices.Concat(slices.DeleteFunc(os.Environ(), withheld), handshake, []string{
		// Workers are the parallelism, and thread counts can change results.
		"GOMAXPROCS=1", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1",
		"BLIS_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1", "NUMEXPR_NUM_THREADS=1", "RAYON_NUM_THREADS=1",
		"PYTHONUNBUFFERED=1", "PYTHONUTF8=1",
		// Otherwise the order of a Python set changes from one process to the next.
		"PYTHONHASHSEED=0",
	})
}

// withheld reports whether a variable may open a store or the service, or would
// upset go-plugin's handshake.
func withheld(variable string) bool {
	name, value, _ := strings.Cut(strings.ToUpper(variable), "=")
	for _, prefix := range []string{"PG", "POSTGRES", "DATABASE_", "BOLAB_STORE", "BOLAB_TOKEN", "PLUGIN_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	// An address may be within a command line, or in another tool's form: postgresql+psycopg://, or host=db password=x.
	return slices.ContainsFunc([]string{"POSTGRES://", "POSTGRESQL://", "POSTGRESQL+", "PASSWORD="}, func(sign string) bool { return strings.Contains(value, sign) })
}
