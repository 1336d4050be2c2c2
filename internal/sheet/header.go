package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/spelling"
)

const maxMistakes = 10 // reported at once

// header is a row that may hold the column names.
type header struct {
	rows     *rowReader // just past this row
	line     int
	cells    []string // up to the last that is not empty
	width    int      // trailing separators included
	matches  int      // with wanted names
	words    int      // cells that are neither empty nor numbers
	complete bool     // it has what the caller needs
}

// findHeader returns the header or, failing that, the row most like one.
func findHeader(src *source, want Columns) (*header, error) {
	// The tab comes first so that a lone column keeps its decimal commas.
	separators, skip := "\t,;|", 0
	first, _, _ := bytes.Cut(src.text, []byte("\n"))
	if named, ok := strings.CutPrefix(strings.ToLower(strings.TrimLeft(string(first), `"`)), "sep="); ok &&
		named != "" && strings.Contains(separators+":", named[:1]) {
		separators, skip = named[:1], 1
	}
	wanted := make(map[string]bool) // true if required
	for _, name := range want.Optional {
		wanted[fold(name)] = false
	}
	for _, name := range want.Required {
		wanted[fold(name)] = true
	}
	var best *header
	var failure error
	for _, separator := range separators {
		h, err := searchRows(src, separator, skip, wanted, want.All)
		if h.beats(best) {
			best = h
		}
		failure = cmp.Or(failure, err)
	}
	switch {
	case best == nil:
		return nil, cmp.Or(failure, src.errorf(0, "the file is empty"))
	case best.width > MaxColumns:
		return nil, src.errorf(best.line, "the file has more than the limit of %d columns", MaxColumns)
	}
	// The search may have read further. Rows that failed then are titles.
	best.rows = newRowReader(src, best.rows.separator)
	for line := 0; line != best.line; {
		_, line, _ = best.rows.next()
	}
	return best, nil
}

// searchRows returns the best header under one separator, if any, and the error
// of the first row that it could not split.
func searchRows(src *source, separator rune, skip int, wanted map[string]bool, all bool) (best *header, failure error) {
	rows := newRowReader(src, separator)
	for range MaxTitleRows + 1 {
		cells, line, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil || line <= skip {
			failure = cmp.Or(failure, err)
			continue
		}
		h := newHeader(cells, wanted, all)
		h.rows, h.line = rows, line
		if h.beats(best) {
			best = h
		}
		// A lone cell may be a title that happens to be a column's name.
		if h.complete && h.words > 1 || h.width > MaxColumns {
			break
		}
	}
	return best, failure
}

func newHeader(cells []string, wanted map[string]bool, all bool) *header {
	h := &header{width: len(cells)}
	for cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	found := make(map[string]bool)
	for _, cell := range cells[:min(len(cells), MaxColumns)] {
		name := unguard(cell)
		h.cells = append(h.cells, name)
		key := fold(name)
		if _, ok := wanted[key]; ok {
			found[key] = true
		}
		if cell != "" && !isNumber(cell) {
			h.words++
		}
	}
	h.matches = len(found)
	// With no name to go by, a header is a row of words that is no comment.
	h.complete = h.matches > 0 || all && h.words == filled(cells) && !strings.HasPrefix(cells[0], "# ")
	for key, required := range wanted {
		if required && !found[key] {
			h.complete = false
			break
		}
	}
	return h
}

func (h *header) beats(other *header) bool {
	switch {
	case h == nil || other == nil:
		return h != nil
	case h.complete != other.complete:
		return h.complete
	}
	return cmp.Or(h.matches-other.matches, h.words-other.words) > 0
}

// names returns the caller's name for each column, or "" for one it does not want.
func (h *header) names(want Columns) ([]string, error) {
	wanted := slices.Concat(want.Required, want.Optional)
	if want.All {
		known := newIndex(wanted)
		for _, cell := range h.cells {
			if cell != "" && len(known.find(cell)) == 0 {
				wanted = append(wanted, cell)
			}
		}
	}
	names, err := h.assign(wanted)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(want.Required), func(name string) bool { return slices.Contains(names, name) })
	if filled(names) == 0 && len(missing) == 0 {
		missing = want.Optional
	}
	return names, h.reportMissing(missing, names)
}

// assign gives each column the wanted name that it matches, exact matches first.
func (h *header) assign(wanted []string) ([]string, error) {
	src, known := h.rows.src, newIndex(wanted)
	names := make([]string, len(h.cells))
	taken := make(map[string]int) // the column of each name
	for _, exact := range []bool{true, false} {
		for c, cell := range h.cells {
			if cell == "" || names[c] != "" {
				continue
			}
			fits := slices.DeleteFunc(slices.Clone(known.find(cell)), func(name string) bool {
				other, ok := taken[name]
				return exact && name != cell || !exact && ok && h.cells[other] == name
			})
			if len(fits) == 0 {
				continue
			}
			if len(fits) > 1 {
				return nil, src.errorf(h.line, "the column %q could be %q or %q; spell it exactly", cell, fits[0], fits[1])
			}
			if other, ok := taken[fits[0]]; ok {
				return nil, src.errorf(h.line, "columns %d and %d are both named %q; rename or remove one", other+1, c+1, fits[0])
			}
			names[c], taken[fits[0]] = fits[0], c
		}
	}
	return names, nil
}

func (h *header) reportMissing(missing, names []string) error {
	var spare []string
	for c, cell := range h.cells {
		if cell != "" && names[c] == "" {
			spare = append(spare, cell)
		}
	}
	var errs []error
	for _, name := range missing[:min(len(missing), maxMistakes)] {
		if near, ok := spelling.Nearest(name, spare); ok {
			errs = append(errs, h.rows.src.errorf(h.line, "no column is named %q; rename %q if that is the one", name, near))
		} else {
			errs = append(errs, h.rows.src.errorf(h.line, "no column is named %q; this row has %.200q", name, strings.Join(h.cells, ", ")))
		}
	}
	return errors.Join(errs...)
}
