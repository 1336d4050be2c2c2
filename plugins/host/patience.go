package host

import (
	"fmt"
	"os"
	"time"
)

const (
	timeoutVariable = "BOLAB_PLUGIN_TIMEOUT"

	baseLimit = 3 * time.Minute
	// perNumber is added for each number in the data that a call works on.
	perNumber = 20 * time.Millisecond
	// perReplay is added for each proposal that an optimizer may have to make again.
	perReplay = time.Minute
	noLimit   = time.Duration(1<<63 - 1)
)

// patience says how long a plugin may take. It is the user's limit, or 0 for
// limits that grow with the work.
type patience time.Duration

func readPatience() (patience, error) {
	text := os.Getenv(timeoutVariable)
	if text == "" {
		return 0, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%s is %q, want a positive duration such as 90s or 2h", timeoutVariable, text)
	}
	return patience(limit), nil
}

// limit returns the time allowed for a call whose size earns it extra.
func (p patience) limit(extra time.Duration) time.Duration {
	if p > 0 {
		return time.Duration(p)
	}
	return baseLimit + extra
}

func forNumbers(n int) time.Duration { return time.Duration(n) * perNumber }
