package randomforest

// split divides points by one column.
type split struct {
	column int
	// A number goes left if it is below threshold, and a choice if it is in levels.
	threshold float64
	levels    *levelSet
}

// partition moves the rows that go left to the front, and returns their number.
func (s split) partition(x features, rows []int32) (left int) {
	values := x[s.column]
	if s.levels != nil {
		for i, row := range rows {
			rows[i], rows[left] = rows[left], row
			left += one(s.levels.has(int(values[row])))
		}
		return left
	}
	for i, row := range rows {
		rows[i], rows[left] = rows[left], row
		left += one(values[row] < s.threshold)
	}
	return left
}

// levelSet is a set of a choice's levels, whose size does not grow with levels that it was never told of.
type levelSet struct {
	// low has a bit for each of the first 64 levels.
	low uint64
	// high decides on further levels. Those that it lacks take a bit of others.
	high   map[int]bool
	others uint64
}

func (s *levelSet) has(level int) bool {
	if level < 64 {
		return s.low>>(level&63)&1 == 1
	}
	if in, told := s.high[level]; told {
		return in
	}
	return s.others>>(level&63)&1 == 1
}

func (s *levelSet) set(level int, in bool) {
	switch {
	case level < 64:
		s.low = s.low&^(1<<level) | uint64(one(in))<<level
	case s.high == nil:
		s.high = map[int]bool{level: in}
	default:
		s.high[level] = in
	}
}
