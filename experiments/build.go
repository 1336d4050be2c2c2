package experiments

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/experiments/results"
)

// thisBuild describes the running program and its processor.
func thisBuild() results.Build {
	// Go fuses a multiplication and an addition if the build's level allows it, and in math.Exp if the processor does.
	var arithmetic []string
	if info, ok := debug.ReadBuildInfo(); ok {
		if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "GO"+strings.ToUpper(runtime.GOARCH) }); i >= 0 {
			arithmetic = append(arithmetic, info.Settings[i].Value)
		}
	}
	if cpu.X86.HasFMA {
		arithmetic = append(arithmetic, "fma")
	}
	return results.Build{
		Version: bolab.Version, Algorithms: Algorithms(), Go: runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH, Arithmetic: strings.Join(arithmetic, ", "),
	}
}
