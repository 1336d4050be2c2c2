// Package shell writes commands for the user to copy into a terminal.
package shell

import (
	"runtime"
	"strings"
	"unicode"
)

// Quote returns word as one argument of a command.
func Quote(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+,-./:=@_", r)
	}
	switch {
	case runtime.GOOS == "windows" && (word == "" || strings.ContainsFunc(strings.ReplaceAll(word, `\`, "/"), special)):
		return `"` + word + `"`
	case runtime.GOOS != "windows" && (word == "" || strings.ContainsFunc(word, special)):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// Join returns the command line that has the given words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
