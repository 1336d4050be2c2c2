package main

import (
	"math"
	"strings"
	"testing"
)

func TestMixtureInTheManual(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, "seed: 1\n"+studyBlocks(t, "mixtures.md", "yaml")[0])
	// The first run is off its total by an error in weighing. The second has a trace of a fourth ingredient.
	f.write("past.csv", "SLES,betaine,glucoside,polyquat,guar,salt,water,foam\n8,4,0,0,0,1,87.1,5\n8,4,0,0.01,0,1,86.99,6\n")
	_, stderr := f.do("import", "past.csv")
	if strings.Count(stderr, "breaks") != 1 || !strings.Contains(stderr, `line 3: it breaks the constraint "(SLES > 0)`) {
		t.Errorf("import said %s", stderr)
	}
	if best := f.records("best"); best[0].Trial != 1 {
		t.Errorf("the best is %v", best)
	}
	blends := f.records("ask", "-n", "8", "--fix", "glucoside=0")
	if len(blends) != 8 {
		t.Fatalf("got %v", blends)
	}
	for _, r := range blends {
		amounts, total := map[string]float64{}, 0.0
		for name, v := range r.Parameters {
			if total += v.(float64); v != 0.0 && name != "water" {
				amounts[name] = v.(float64)
			}
		}
		if math.Abs(total-100) > 1e-9 || len(amounts) > 3 || amounts["glucoside"] > 0 || amounts["polyquat"]*amounts["guar"] > 0 ||
			amounts["SLES"] < 5 && amounts["SLES"]+amounts["salt"] > 0 {
			t.Errorf("%v breaks a rule", r.Parameters)
		}
	}
}
