package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	maxListed = 16 // names that a hint lists
	minPrefix = 3  // letters that make an abbreviation
)

// Nearest returns the valid name that word most resembles, and whether any is
// close: within one slip in three letters, or else an abbreviation or an
// extension of it. Letter case, spaces, hyphens and underscores are ignored.
// Of equally close names the first wins.
func Nearest(word string, valid []string) (string, bool) {
	w := letters(word)
	best, fewest, prefixed := -1, 0, -1
	for i, name := range valid {
		v := letters(name)
		short, long := min(len(w), len(v)), max(len(w), len(v))
		stem := max(minPrefix, short-1) // the last letter may differ, as in "params"
		if prefixed < 0 && short >= stem && slices.Equal(w[:stem], v[:stem]) {
			prefixed = i
		}
		// A name that shares no letter with the word is never close.
		allowed := min((long+1)/3, long-1)
		if long-short > allowed {
			continue
		}
		if n := slips(w, v); n <= allowed && (best < 0 || n < fewest) {
			best, fewest = i, n
		}
	}
	switch {
	case best >= 0:
		return valid[best], true
	case prefixed >= 0:
		return valid[prefixed], true
	}
	return "", false
}

// Hint returns the end of a message about the unknown name word: either
// `; did you mean "x"?` or `; expected one of a, b, c`. It is empty when there
// are no valid names.
func Hint(word string, valid []string) string {
	if name, ok := Nearest(word, valid); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	switch len(valid) {
	case 0:
		return ""
	case 1:
		return "; expected " + valid[0]
	}
	return "; expected one of " + List(valid)
}

// List joins names for a message, and only counts those that are too many to read.
func List(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}

// letters returns s in lower case without the marks that join words.
func letters(s string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(s)), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r)
	})
}

// slips counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b (the optimal string alignment distance).
func slips(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			n := old[j]
			if a[i] != b[j] {
				n = 1 + min(n, old[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				n = min(n, older[j-1]+1)
			}
			row[j+1] = n
		}
	}
	return row[len(b)]
}

// Listed returns word as valid spells it, if they differ at most in letter case, and otherwise word itself.
func Listed(word string, valid []string) string {
	i := slices.IndexFunc(valid, func(name string) bool { return strings.EqualFold(name, word) })
	if i < 0 || slices.Contains(valid, word) {
		return word
	}
	return valid[i]
}
