package arrays

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

// numberedLabels holds the labels of numbered nodes, for formats whose train,
// val and test sets only list nodes.
type numberedLabels struct {
	id    func(v int) string
	names dataset.Index
	given []cover.Membership
	cover *cover.Cover
}

func (l *numberedLabels) add(v int, label string) {
	l.given = append(l.given, cover.Membership{Node: int32(v), Community: l.names.Add(label), Strength: 1})
}

// finish ends the adding, and copies every label.
func (l *numberedLabels) finish(nodes int, into *dataset.Members) {
	var names []string
	for _, name := range new(l.names.Strings()).All() {
		names = append(names, name)
	}
	l.cover, l.given = cover.New(nodes, names, l.given), nil
	for v := range nodes {
		l.copyTo(into, v)
	}
}

func (l *numberedLabels) copyTo(into *dataset.Members, v int) {
	for _, label := range l.cover.Of(int32(v)) {
		into.Add(l.id(v), l.cover.Names[label])
	}
}
