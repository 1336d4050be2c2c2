package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Match returns the index of the name that a header or a cell stands for: the
// one equal to text, or else the only one that differs from it just in letter
// case, spacing, underscores for spaces or Unicode form. It returns -1 if there
// is none.
func Match(text string, names []string) int {
	if i := slices.Index(names, text); i >= 0 {
		return i
	}
	if fits := newIndex(names).find(text); len(fits) == 1 {
		return slices.Index(names, fits[0])
	}
	return -1
}

// index groups distinct names by their folded form.
type index map[string][]string

func newIndex(names []string) index {
	x := make(index, len(names))
	for _, name := range names {
		if key := fold(name); !slices.Contains(x[key], name) {
			x[key] = append(x[key], name)
		}
	}
	return x
}

func (x index) find(text string) []string { return x[fold(text)] }

func fold(s string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(s)), func(r rune) bool {
		// A byte-order mark is left inside files that were joined together.
		return unicode.IsSpace(r) || r == '_' || r == '\ufeff'
	})
	return strings.Join(words, " ")
}
