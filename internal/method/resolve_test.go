package method

import (
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(Builtins()...)
	os.Exit(m.Run())
}

func resolve(t *testing.T, text string) (Spec, *host.Catalog, error) {
	t.Helper()
	var d Definition
	if err := yamlfile.Parse("method.yaml", []byte(text), &d); err != nil {
		t.Fatal(err)
	}
	catalog := host.NewCatalog(io.Discard, Builtins()...)
	t.Cleanup(catalog.Close)
	spec, err := Resolver{Catalog: catalog}.Resolve(t.Context(), d, loop.Shape{Objectives: 1})
	return spec, catalog, err
}

func TestOnlyUnnamedPartsFollowTheRecipe(t *testing.T) {
	for text, want := range map[string][3]any{
		"{}":                               {"log", "trend", "lognei"},
		"{surrogate: {Warp: None}}":        {"none", "trend", "lognei"},
		"{acquisition: UCB}":               {"log", "trend", "ucb"},
		"{surrogate: gp, acquisition: ei}": {"none", "learned", "ei"},
		"{surrogate: cart}":                {true, nil, "logei"},
	} {
		spec, _, err := resolve(t, text)
		if err != nil {
			t.Fatal(err)
		}
		r := spec.Record()
		if got := [3]any{r.Surrogate.Options["warp"], r.Surrogate.Options["mean"], r.Acquisition.Name}; got != want {
			t.Errorf("%s has the warp, mean and acquisition %v, want %v", text, got, want)
		}
	}
}

func TestMistakesAreAtTheirLines(t *testing.T) {
	for text, want := range map[string][2]string{
		"surrogate:\n  name: gp\n  kernal: rbf":           {":3:", `"kernel"`},
		"surrogate: randomforest\nacquisition: lognei":    {":1:", `"covariance"`},
		"acquisition:\n  name: ucb\n  beta: 1\n  Beta: 2": {":4:", "twice"},
		"gp":                                    {":1:", "write {surrogate: gp}"},
		"default":                               {":1:", "written {}"},
		"optimizer: annealing":                  {":1:", "random, sobol, cmaes"},
		"optimizer: random\ntrust_region: true": {":2:", "whole method"},
	} {
		if _, _, err := resolve(t, text); err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(err.Error(), want[1]) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestDefaultGivesTheSameBitsInAndOutOfProcess(t *testing.T) {
	spec, catalog, err := resolve(t, "{}")
	if err != nil {
		t.Fatal(err)
	}
	pool := catalog.NewPool()
	defer pool.Close()
	running, err := spec.Open(t.Context(), pool)
	if err != nil {
		t.Fatal(err)
	}
	box, err := space.New(space.Float("x", 0, 1), space.LogFloat("y", 1, 100), space.Choice("c", "a", "b"))
	if err != nil {
		t.Fatal(err)
	}
	keys := func(method loop.Method) (keys []string) {
		l, err := loop.New(loop.Task{Space: box, Noisy: true}, method)
		for i := 0; i < 20 && err == nil; i++ {
			var next loop.Suggestion
			if next, err = l.Ask(t.Context()); err == nil && i%7 != 6 { // some stay pending
				err = l.Tell(i, math.Sqrt(0.8-next.Setting[0])+next.Setting[1]/50+next.Setting[2]) // and some fail
			}
			keys = append(keys, next.Setting.Key())
		}
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}
	if !slices.Equal(keys(running.Method), keys(bolab.DefaultMethod())) {
		t.Error("the runs differ")
	}
}

func TestANameAloneIsAnOptimizer(t *testing.T) {
	for _, name := range []string{"random", "Sobol", "cmaes"} {
		short, _, err := resolve(t, name)
		long, _, _ := resolve(t, "optimizer: "+name)
		if err != nil || short.Surrogate != nil || !reflect.DeepEqual(short.Record(), long.Record()) {
			t.Errorf("%s gives %+v (%v), want %+v", name, short.Record(), err, long.Record())
		}
	}
}
