package sheet

import (
	"math"
	"strconv"
	"strings"
)

// FormatNumber returns the shortest text that reads back as x, with an exponent
// only below 0.0001 and from 1e15. NaN gives "NaN", which reads back as missing.
func FormatNumber(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e15) {
		return strings.TrimPrefix(strconv.FormatFloat(x, 'e', -1, 64), "+") // of +Inf
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Missing reports whether a cell is empty or a usual mark for no value.
func Missing(cell string) bool {
	if len(cell) > len("#n/a") {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "nan", "null":
		return true
	}
	return false
}

// reading is a cell's value under each decimal mark, or NaN where it has none.
type reading struct {
	point, comma float64
}

func (r reading) valid() bool { return !math.IsNaN(r.point) || !math.IsNaN(r.comma) }

func isNumber(cell string) bool { return readNumber(cell).valid() }

func readNumber(cell string) reading {
	if x := parsePlain(cell); !math.IsNaN(x) { // the usual case, parsed once
		if !strings.Contains(cell, ".") {
			return reading{point: x, comma: x}
		}
		return reading{point: x, comma: readWith(cell, ',', '.')}
	}
	s := strings.Map(func(r rune) rune {
		switch r {
		case '−', '–':
			return '-'
		case '\u00a0', '\u202f', '\u2009', '\'', '’':
			return ' ' // all stand between thousands
		case '０', '１', '２', '３', '４', '５', '６', '７', '８', '９', '．', '－', '＋':
			return r - '０' + '0' // as East Asian keyboards type them
		}
		return r
	}, cell)
	return reading{point: readWith(s, '.', ','), comma: readWith(s, ',', '.')}
}

// readWith reads a finite number that has the given decimal mark, and whose
// thousands may be grouped by spaces or the other mark. It gives NaN on failure.
func readWith(s string, decimal, other byte) float64 {
	sign := 0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		sign = 1
	}
	end := sign + countDigits(s[sign:])
	if lead := end - sign; end < len(s) && (s[end] == other || s[end] == ' ') {
		if lead < 1 || lead > 3 || s[sign] == '0' {
			return math.NaN()
		}
		mark := s[end]
		for end < len(s) && s[end] == mark && countDigits(s[end+1:]) == 3 {
			end += 4
		}
		// Nobody groups a mantissa: 1.234e-5 has a decimal point.
		if end < len(s) && s[end] != decimal || strings.ContainsAny(s, "eE") {
			return math.NaN()
		}
		whole := strings.ReplaceAll(s[:end], string(mark), "")
		s, end = whole+s[end:], len(whole)
	}
	if decimal == ',' && end < len(s) && s[end] == ',' {
		s = s[:end] + "." + s[end+1:]
	}
	return parsePlain(s)
}

// parsePlain reads a finite number with a decimal point, or gives NaN.
func parsePlain(s string) float64 {
	// ParseFloat alone would also take hexadecimal, underscores and infinity.
	for _, c := range []byte(s) {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return math.NaN()
		}
	}
	x, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func countDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
