// Package golden tests that a generated file is current.
package golden

import (
	"os"
	"testing"
)

// Check fails unless the file at path holds want. If update is set, it writes the file instead.
func Check(t *testing.T, path, want string, update bool) {
	t.Helper()
	if update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is missing or out of date; run: go generate ./internal/inventory ./schemas", path)
	}
}
