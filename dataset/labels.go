package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
)

// Members collects known members of communities. Labels that differ only in
// case, Unicode form or outer spaces are one. Members that are not nodes of the
// graph are counted and left out.
type Members struct {
	source string
	space  *scratch.Space
	ids    scratch.Strings
	labels Index
	given  scratch.Entries // a position in ids, one in labels, and the strength
}

// Reset empties m, and says what messages should call the members to come.
func (m *Members) Reset(source string) {
	const sets = 4
	m.ids.Free()
	m.given.Free()
	*m = Members{source: source, space: m.space, ids: scratch.NewStrings(m.space, sets), given: scratch.NewEntries(m.space, sets)}
}

// Add puts a node in a community. An empty label, or one such as NA, is none.
func (m *Members) Add(id, label string) {
	if !missing.Is(strings.TrimSpace(label)) {
		m.AddPartial(id, label, 1)
	}
}

// AddPartial is Add with the strength of the membership, where only an empty label is none.
func (m *Members) AddPartial(id, label string, strength float32) {
	if label = strings.TrimSpace(label); label != "" {
		m.given.Add(int32(m.ids.Len()), m.labels.Add(label), strength)
		m.ids.Append(id)
	}
}

// Len is the number of memberships added.
func (m *Members) Len() int { return m.given.Len() }

func (b *Builder) memberSets() []*Members { return []*Members{&b.Labels, &b.Train, &b.Val, &b.Test} }

func (b *Builder) buildLabels(d *Dataset, position []int32) (err error) {
	sets := b.memberSets()
	memberships := make([][]cover.Membership, len(sets))
	for i, m := range sets {
		if memberships[i], err = b.resolveMembers(d, m, position); err != nil {
			return err
		}
	}
	names, communities := b.communityNames(sets)
	for i, into := range []**cover.Cover{&d.Labels, &d.Train, &d.Val, &d.Test} {
		if given := memberships[i]; len(given) > 0 {
			for j := range given {
				given[j].Community = communities[i][given[j].Community]
			}
			*into = cover.New(d.Nodes(), names, slices.DeleteFunc(given, func(m cover.Membership) bool { return m.Community < 0 }))
		}
		sets[i].Reset("")
	}
	return nil
}

// resolveMembers gives m's members as d's nodes. It drops those that are not,
// and from m the labels that only they had.
func (b *Builder) resolveMembers(d *Dataset, m *Members, position []int32) ([]cover.Membership, error) {
	if m.Len() == 0 {
		return nil, nil
	}
	ids, idsErr := collected(&m.ids)
	given, err := m.given.All()
	if err = cmp.Or(idsErr, err); err != nil {
		return nil, err
	}
	nodes, err := b.findMembers(d, cmp.Or(m.source, "labels"), &ids, position)
	if err != nil {
		return nil, err
	}
	labels, kept := m.labels.Strings(), make([]cover.Membership, 0, m.Len())
	m.labels = Index{}
	for e := range given {
		if v := nodes[e.Row]; v >= 0 {
			kept = append(kept, cover.Membership{Node: v, Community: m.labels.Add(labels.View(int(e.Col))), Strength: e.Value})
		}
	}
	return kept, nil
}

// communityNames lists the distinct labels in order, and gives the position in
// that list of each set's labels. Among numbers, ? and the like give -1.
func (b *Builder) communityNames(sets []*Members) (names []string, positions [][]int32) {
	var folds Index
	positions = make([][]int32, len(sets))
	for i, m := range sets {
		labels := m.labels.Strings()
		for j := range labels.Len() {
			k := folds.Add(foldID(labels.View(j)))
			if int(k) == len(names) {
				names = append(names, trimPointZero(labels.At(j)))
			}
			positions[i] = append(positions[i], k)
		}
	}
	numbered := slices.ContainsFunc(names, isDigits) &&
		!slices.ContainsFunc(names, func(name string) bool { return !isDigits(name) && !number.Missing(name) })
	var order []int32
	for k, name := range names {
		if !numbered || isDigits(name) || b.Missing != nil || missing.Is(name) {
			order = append(order, int32(k))
		} else {
			b.notes.addf("Among labels that are numbers, %s was read as missing; --missing none keeps it.", english.Quote(name))
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		x, y := folds.list.View(int(a)), folds.list.View(int(b))
		if numbered && len(x) != len(y) {
			return cmp.Compare(len(x), len(y))
		}
		return strings.Compare(x, y)
	})
	sorted, rank := make([]string, len(order)), slices.Repeat([]int32{-1}, len(names))
	for i, k := range order {
		sorted[i], rank[k] = names[k], int32(i)
	}
	for _, set := range positions {
		for j, k := range set {
			set[j] = rank[k]
		}
	}
	return sorted, positions
}

// findMembers gives the node for each of ids, or -1. If none is an id, they
// may be the values of a column that tells nodes apart, such as their names.
func (b *Builder) findMembers(d *Dataset, source string, ids *Strings, position []int32) ([]int32, error) {
	nodes := make([]int32, ids.Len())
	var unknown english.Tally
	resolve := func(find func(string) (int32, bool)) bool {
		unknown = english.Tally{}
		for i, id := range ids.All() {
			if nodes[i], _ = find(id); nodes[i] < 0 {
				unknown.Add(id)
			}
		}
		return unknown.Count < len(nodes)
	}
	found := resolve(func(id string) (int32, bool) {
		v, ok := b.Find(id)
		if !ok {
			v, ok = b.Find(trimPointZero(id))
		}
		if ok {
			v = position[v]
		}
		return v, ok
	})
	for i := 0; !found && i < len(d.Columns); i++ {
		if c := &d.Columns[i]; (c.Role == Name || c.Reason == identifierLike) && distinct(&c.Cells) == d.Nodes() {
			if found = resolve(NewIndex(c.Cells).Find); found {
				b.notes.addf("%s: nodes were found by their %s.", source, english.Quote(c.Name))
			}
		}
	}
	if !found {
		return nil, fmt.Errorf("%s: none of its nodes is in the graph: %v; the graph's ids look like %s (--merge-ids ignores case)",
			source, unknown, d.exampleID())
	}
	if unknown.Count > 0 {
		b.notes.addf("%s: rows that name no node of the graph, left out: %v.%s", source, unknown, mergeHint(d, ids, nodes))
	}
	return nodes, nil
}

// mergeHint says so if a member that was not found looks like a node.
func mergeHint(d *Dataset, ids *Strings, nodes []int32) string {
	const enough = 10_000
	var lost Index
	for i, id := range ids.All() {
		if nodes[i] < 0 && lost.Len() < enough {
			lost.Add(foldID(id))
		}
	}
	for v := range d.Nodes() {
		if _, found := lost.Find(foldID(d.IDs.View(v))); found {
			return " One looks like " + english.Quote(d.IDs.View(v)) + ", which --merge-ids would accept."
		}
	}
	return ""
}

func (d *Dataset) exampleID() string {
	if d.Nodes() == 0 {
		return "nothing"
	}
	return english.Quote(d.IDs.View(0))
}
