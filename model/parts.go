package model

import "strings"

// Under returns the subjects of one folder's log as a run over several folders names them.
func Under(folder string, subjects []Subject) []Subject {
	var named []Subject
	for _, subject := range subjects {
		named = append(named, Subject{ID: folder + "/" + subject.ID, Hash: subject.Hash})
	}
	return named
}

// Within is the reverse of Under. It is false for the subjects of another folder, and where there are none.
func Within(folder string, subjects []Subject) ([]Subject, bool) {
	var own []Subject
	for _, subject := range subjects {
		id, inside := strings.CutPrefix(subject.ID, folder+"/")
		if !inside {
			return nil, false
		}
		own = append(own, Subject{ID: id, Hash: subject.Hash})
	}
	return own, own != nil
}

// Within returns the answers of one of a run's several folders, as its own log has them.
func (a Answers) Within(folder string) Answers {
	var lines []Decision
	for _, d := range a.live {
		if subjects, inside := Within(folder, d.Subjects); inside {
			d.Subjects = subjects
			lines = append(lines, d)
		}
	}
	return Fold(lines...)
}
