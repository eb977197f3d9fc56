package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// fewColumns is the most numbers that are attributes, each with a role and a
// scale of its own, rather than a vector.
const fewColumns = 32

// ReadFeatures reads a long or a wide table. One that is better seen as
// attributes is returned, to be added with the node table.
func ReadFeatures(r *reading.Reader, path string) (attributes *NodeTable, err error) {
	t, err := r.OpenTable(path, reading.Suffix(path), reading.FeatureTable)
	if err != nil {
		return nil, err
	}
	r.Builder.Features.Reset(t.Name)
	used := reading.WithoutIndex(t, t.Used(), 3)
	if t.Find(reading.NodeKeys...) < 0 && t.Find(reading.FeatureKeys...) < 0 {
		used = t.Used()
	}
	id := max(t.Find(reading.NodeKeys...), used[0])
	rest := slices.DeleteFunc(used, func(c int) bool { return c == id })
	if name, value := t.Find(reading.FeatureKeys...), t.Find(reading.ValueKeys...); slices.Contains(rest, name) && slices.Contains(rest, value) {
		rest = []int{name, value}
	}
	t.HoldsIDs(id)
	long := t.Vectors == nil && len(rest) > 0 && isLong(t, id, rest)
	wanted := slices.DeleteFunc(slices.Clone(rest), func(c int) bool { return r.Ignores(t.Title(c)) })
	switch {
	case len(rest) == 0:
		err = fmt.Errorf("%s: want a column of nodes and at least one of features, and %s", t.Name, t.Describe())
	case r.LinksOnly && (len(rest) > fewColumns || long) || long && len(wanted) < len(rest):
		err = readFeatureIDs(r, t, id)
	case long:
		err = readLongFeatures(r, t, id, rest)
	case len(wanted) > fewColumns && !slices.ContainsFunc(wanted, func(c int) bool { return !t.Numeric(c) || dataset.Names(r.Keep, t.Title(c)) }):
		err = readWideFeatures(r, t, id, wanted)
	default:
		attributes, err = holdTable(r, t)
		attributes.features = true
	}
	return attributes, r.CloseTable(t, err)
}

// readFeatureIDs adds the nodes that a table names, and none of its values.
func readFeatureIDs(r *reading.Reader, t *table.Table, id int) error {
	return t.Each(func(row []string) error {
		if row[id] != "" {
			r.Builder.Features.AddAt(row[id], 0, 0)
		}
		return nil
	})
}

// isLong tells rows of node, feature and perhaps value from a row for each node.
func isLong(t *table.Table, id int, rest []int) bool {
	if len(rest) > 2 {
		return false
	}
	if at := t.Find(reading.FeatureKeys...); slices.Contains(rest, at) && (len(rest) == 1 && !t.Numeric(at) || slices.Contains(rest, t.Find(reading.ValueKeys...))) {
		return true
	}
	if len(rest) == 2 && !t.Numeric(rest[0]) && !t.Numeric(rest[1]) {
		return false
	}
	if t.Header == nil && len(rest) == 2 && !t.Numeric(rest[0]) {
		return true
	}
	var ids dataset.Index
	for _, row := range t.Sample {
		ids.Add(row[id])
	}
	return 10*ids.Len() < 9*len(t.Sample)
}

func readLongFeatures(r *reading.Reader, t *table.Table, id int, rest []int) error {
	name, value := rest[0], -1
	var numbers *number.Parser
	if len(rest) == 2 {
		if value = rest[1]; t.Find(reading.ValueKeys...) != value && (t.Find(reading.FeatureKeys...) == value || !t.Numeric(value)) {
			name, value = value, name
		}
		numbers = t.Numbers(value)
	}
	skipped := 0
	for {
		row, err := t.Next()
		if row == nil {
			if skipped > 0 {
				r.Notef("%s: rows without a node or a feature, skipped: %d.", t.Name, skipped)
			}
			return err
		}
		if row[id] == "" || row[name] == "" {
			skipped++
			continue
		}
		if len(r.Ignore) > 0 && r.Ignores(row[name]) {
			continue
		}
		x := float32(1)
		if value >= 0 {
			if x, err = reading.FeatureValue(numbers, row[value]); err != nil {
				return t.Errorf("%w", err)
			}
		}
		r.Builder.Features.Add(row[id], row[name], x)
	}
}

// readWideFeatures keeps a table that is mostly zeros, such as counts of words,
// sparse and named; any other becomes vectors.
func readWideFeatures(r *reading.Reader, t *table.Table, id int, columns []int) error {
	numbers := t.Numbers(columns...)
	zeros, negative := 0, false
	for _, row := range t.Sample {
		for _, c := range columns {
			x, _ := numbers.Parse(row[c])
			if negative = negative || x < 0; x == 0 {
				zeros++
			}
		}
	}
	sparse := !negative && 2*zeros > len(t.Sample)*len(columns)
	var features []int32
	if sparse {
		for _, c := range columns {
			features = append(features, r.Builder.Features.Column(t.Title(c)))
		}
	}
	vector := make([]float32, len(columns))
	return t.Each(func(row []string) (err error) {
		for i, c := range columns {
			if vector[i] = 0; row[c] != "0" && (row[c] != "" || !sparse) {
				if vector[i], err = reading.FeatureValue(numbers, row[c]); err != nil {
					return t.Errorf("%s: %w", t.Title(c), err)
				}
			}
		}
		if row[id] == "" {
			return t.Errorf("the row has no node")
		}
		if !sparse {
			r.Builder.Features.AddVector(row[id], vector)
		}
		for i, feature := range features {
			if vector[i] != 0 || i == 0 { // a row of zeros still names its node
				r.Builder.Features.AddAt(row[id], feature, vector[i])
			}
		}
		return nil
	})
}

// addVectors gives the nodes of a table's rows the vectors that it has, if any.
func addVectors(r *reading.Reader, n *NodeTable, nodes []int32) error {
	if n.Vectors == nil || n.Vectors.Names == nil || r.LinksOnly {
		return nil
	}
	names := strings.Join(n.Vectors.Names, ", ")
	if r.Builder.Vectors != nil || r.Builder.Features.HasVectors() || !n.features && r.Features != "" {
		r.Notef("%s: the vectors in %s were left out, since the features come from another file.", n.Name, names)
		return nil
	}
	if !n.features {
		r.Notef("%s: the lists in %s were read as vectors; --ignore leaves them out.", n.Name, names)
	}
	return n.Vectors.Each(r.Ctx, func(row int, vector []float32) {
		if row < len(nodes) && nodes[row] >= 0 {
			r.Builder.Features.AddVector(r.Builder.ID(nodes[row]), vector)
		}
	})
}
