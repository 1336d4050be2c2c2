package output

import "testing"

func TestHeadlineLeavesOutWhatAProgramSaid(t *testing.T) {
	const traceback = "\nTraceback (most recent call last):\n  File \"train.py\", line 1\nKeyError: s3cret"
	for message, want := range map[string]string{
		"exit status 1\ntoken s3cret":                       "exit status 1",
		"exit status 1" + traceback:                         "exit status 1",
		"signal: killed" + traceback:                        "signal: killed",
		"KeyError: s3cret" + traceback:                      "KeyError",
		"hub.Denied: s3cret" + traceback:                    "hub.Denied",
		"surrogate mine: KeyError: s3cret" + traceback:      "surrogate mine: KeyError",
		`the last line of output: "s3cret" is not a number`: "the last line of output cannot be read",
		"the last line of output: loss is NaN\ns3cret":      "the last line of output: loss is NaN",
		`spilt: see "book 3"`:                               `spilt: see "book 3"`,
	} {
		if got := Headline(message); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}
