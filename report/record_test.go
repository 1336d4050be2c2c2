package report

import "testing"

func TestDescribe(t *testing.T) {
	const (
		text = `{"bounds": [[0, 1e-7], [0, 1e-7]], "fidelity": {"low": 1, "high": 81}, "noise": [0.10], "rows": [1, 1],
			"surrogate": {"name": "gp", "version": "3", "options": {"kernel": "rbf"}}}`
		want = "bounds [0, 1e-7] × 2, fidelity (high 81, low 1), noise 0.10, rows [1, 1], surrogate gp (kernel rbf, version 3)"
	)
	if got := describe(decode([]byte(text))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
