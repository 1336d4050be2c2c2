package ioh

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
)

// function is the problems that the readers take for instances and dimensions of one function.
type function struct {
	id        int
	name      string
	instances []instance
}

type instance struct {
	results.Problem
	number int
}

// firstOther is the lowest ID of a problem that stands beside BBOB's. Those up to 130 are its noisy suite's.
const firstOther = 1001

// functionsOf gives BBOB's problems their own identities, and numbers the others in order.
func functionsOf(problems []results.Problem) []function {
	var all, others []function
	seen := map[[3]int]bool{}
	for _, p := range problems {
		id, number := bbobIdentity(p)
		if id == 0 || seen[[3]int{id, number, p.Dim}] {
			others = append(others, function{name: p.Name, instances: []instance{{p, 1}}})
			continue
		}
		seen[[3]int{id, number, p.Dim}] = true
		i := slices.IndexFunc(all, func(f function) bool { return f.id == id })
		if i < 0 {
			i, all = len(all), append(all, function{id: id, name: fmt.Sprint("bbob", id)})
		}
		all[i].instances = append(all[i].instances, instance{p, number})
	}
	for i := range others {
		if others[i].id = 1 + i; len(all) > 0 {
			others[i].id = firstOther + i
		}
	}
	return append(all, others...)
}

// bbobIdentity returns a problem's function and instance, or zeros unless it is one of BBOB's with nothing changed.
func bbobIdentity(p results.Problem) (id, instance int) {
	var record struct {
		Function          string
		Dim, Instance     int
		Bounds            [][2]float64
		Objectives, Prior json.RawMessage
	}
	decoder := json.NewDecoder(bytes.NewReader(p.Record))
	decoder.DisallowUnknownFields() // such as shift and noise
	if decoder.Decode(&record) != nil || !slices.Equal(record.Bounds, [][2]float64{{-5, 5}}) {
		return 0, 0
	}
	if _, err := fmt.Sscanf(record.Function, "bbob%d", &id); err != nil {
		return 0, 0
	}
	return id, record.Instance
}
