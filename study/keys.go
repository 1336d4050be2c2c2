package study

import "slices"

// keySet holds the keys of the requests that have added trials or handed them out.
type keySet map[int64]struct{}

func (t Trial) keys() []int64 {
	return slices.DeleteFunc([]int64{t.AddKey, t.AskKey}, func(key int64) bool { return key == 0 })
}

func (keys keySet) note(t Trial) {
	for _, key := range t.keys() {
		keys[key] = struct{}{}
	}
}

// keyed returns the trials that the request with a key has added or handed out, or nil.
func (l *ledger) keyed(key int64) (trials []Trial, err error) {
	if _, shed := slices.BinarySearch(l.shedKeys, key); shed || l.isOutline && key != 0 {
		return nil, errShed
	}
	if _, seen := l.keys[key]; !seen {
		return nil, nil
	}
	for _, t := range l.trials {
		if t.AddKey == key || t.AskKey == key {
			trials = append(trials, t)
		}
	}
	return trials, nil
}
