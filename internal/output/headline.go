package output

import (
	"regexp"
	"strings"
	"sync"
)

// exceptionText matches a Python exception's class, and then its message.
var exceptionText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^[\w.]+|Error|Exception): .*`) })

// unreadResult matches a stored note that quotes a command's result in its first line.
var unreadResult = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(the last line of output|the result file): .*".*`) })

// Headline returns the kind of failure that a note or an error describes, without what
// the failing program printed or raised. That may hold a secret, and pages get passed round.
func Headline(message string) string {
	first, rest, _ := strings.Cut(message, "\n")
	if strings.Contains(rest, `  File "`) && !strings.HasPrefix(first, "signal: ") { // a traceback follows
		first = exceptionText().ReplaceAllString(first, "$1")
	}
	return unreadResult().ReplaceAllString(first, "$1 cannot be read")
}
