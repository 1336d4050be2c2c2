package study

// keySet holds the keys of the requests that have added trials or handed them out.
type keySet map[int64]struct{}

func (keys keySet) note(t Trial) {
	for _, key := range []int64{t.AddKey, t.AskKey} {
		if key != 0 {
			keys[key] = struct{}{}
		}
	}
}

// keyed returns the trials that the request with a key has added or handed out, or nil.
func (l *ledger) keyed(key int64) (trials []Trial) {
	if _, seen := l.keys[key]; !seen {
		return nil
	}
	for _, t := range l.trials {
		if t.AddKey == key || t.AskKey == key {
			trials = append(trials, t)
		}
	}
	return trials
}
