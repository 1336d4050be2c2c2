package spelling

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	valid := []string{"budget", "parameters", "minimize", "maximize", "low", "log", "ei", "x", "six_hump_camel", "größe"}
	for word, want := range map[string]string{
		"budgte":       "budget",
		"BUDGET":       "budget",
		"maximise":     "maximize",
		"min":          "minimize",
		"params":       "parameters",
		"lower":        "low",
		"lgo":          "log",
		"ie":           "ei",
		"X":            "x",
		"SixHumpCamel": "six_hump_camel",
		"grösse":       "größe",
		"y":            "",
		"timeout":      "",
		"":             "",
	} {
		if got, ok := Nearest(word, valid); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %t; want %q", word, got, ok, want)
		}
	}
}

func TestHint(t *testing.T) {
	for _, test := range []struct{ word, valid, want string }{
		{"sdg", "adam sgd", `; did you mean "sgd"?`},
		{"lion", "adam sgd", "; expected one of adam, sgd"},
		{"lion", "adam", "; expected adam"},
		{"lion", "", ""},
		{"lion", "a b c d e f g h i j k l m n o p q r", "; expected one of a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p and 2 more"},
	} {
		if got := Hint(test.word, strings.Fields(test.valid)); got != test.want {
			t.Errorf("Hint(%q, %s) = %q, want %q", test.word, test.valid, got, test.want)
		}
	}
}
