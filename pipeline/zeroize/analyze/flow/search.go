package flow

// search is the one solver. It goes breadth first over states, so the way by which it first meets one is a shortest.
// Summaries, published objects and the spread of secrets differ only in their states, and in what follows from each.
type search[State comparable, Note any] struct {
	visits []visit[State, Note]
	seen   map[State]bool
	// done counts the visits whose successors have been added.
	done int
}

// visit is a state, with the position of the visit that led to it and a note on how.
type visit[State comparable, Note any] struct {
	state State
	from  int
	note  Note
}

// start is the from of a visit that nothing led to.
const start = -1

// add queues a state, unless it has been met.
func (s *search[State, Note]) add(state State, from int, note Note) {
	if s.seen == nil {
		s.seen = map[State]bool{}
	}
	if !s.seen[state] {
		s.seen[state] = true
		s.visits = append(s.visits, visit[State, Note]{state, from, note})
	}
}

// run calls expand on each queued state, until that adds no more. More may be added afterwards, and run called again.
func (s *search[State, Note]) run(expand func(at int, state State)) {
	for ; s.done < len(s.visits); s.done++ {
		expand(s.done, s.visits[s.done].state)
	}
}

// reset forgets all states, and keeps the memory.
func (s *search[State, Note]) reset() {
	for _, v := range s.visits {
		delete(s.seen, v.state)
	}
	s.visits, s.done = s.visits[:0], 0
}
