package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
)

// maxDepth is how deeply GML, XML and JSON may nest.
const maxDepth = 200

var errTooDeep = fmt.Errorf("it nests more than %d deep, which is the limit", maxDepth)

// attribute is a named value of a node or a link.
type attribute struct{ name, value string }

// take removes the first attribute with one of the names, and gives its value.
func take(attributes *[]attribute, names ...string) (value string, found bool) {
	for _, name := range names {
		if at := slices.IndexFunc(*attributes, func(a attribute) bool { return strings.EqualFold(a.name, name) }); at >= 0 {
			value = (*attributes)[at].value
			*attributes = slices.Delete(*attributes, at, at+1)
			return value, true
		}
	}
	return "", false
}

// document collects a file that declares nodes and links, with attributes, in
// any order. It holds them until the end, when it is known what the ids are.
type document struct {
	*weigher
	name string

	keys     dataset.Index // what the file's links call nodes
	full     bool          // whether there is no room for more of them
	declared []int32       // keys, in the file's order
	labels   scratch.Strings
	titles   dataset.Index
	values   scratch.Strings
	owners   scratch.List[int32] // for each value, a position in declared, and one in titles
	links    scratch.Entries     // two keys, and a weight as dataset.Builder.Connect takes it
	aliases  []int32             // if set, the key that each key in links stands for

	weighed bool   // whether any link had the attribute for weights
	unused  string // an attribute that could have given weights
}

func (r *reader) newDocument(name string) *document {
	return &document{
		weigher: r.newWeigher(), name: name,
		labels: scratch.NewStrings(r.space, 1), values: scratch.NewStrings(r.space, 1),
		owners: scratch.NewList[int32](r.space, 1), links: scratch.NewEntries(r.space, 1),
	}
}

func (d *document) number(key string) int32 {
	if d.full {
		return 0
	}
	k := d.keys.Add(key)
	if k%4096 == 4095 && int(k) == d.keys.Len()-1 {
		d.full = !d.b.Reserve(d.keys.Len())
	}
	return k
}

// addNode declares a node. If every node has a label of its own, those become the ids.
func (d *document) addNode(key, label string, attributes []attribute) {
	for _, a := range attributes {
		d.owners.Append(int32(len(d.declared)), d.titles.Add(a.name))
		d.values.Append(text.Trim(a.value))
	}
	d.declared = append(d.declared, d.number(key))
	d.labels.Append(label)
}

// addLink takes its weight from the attribute that the user named, else from
// "weight", else from "value" if that is a number.
func (d *document) addLink(source, target string, attributes []attribute) error {
	cell, found := "", false
	if d.EdgeWeight != "" {
		cell, found = take(&attributes, d.EdgeWeight)
	} else if cell, found = take(&attributes, "weight"); !found {
		if cell, found = take(&attributes, "value"); !number.Is(cell) {
			cell, found = "", false
		}
	}
	d.weighed = d.weighed || found
	for _, a := range attributes {
		if d.unused == "" && !d.weighed && d.links.Len() < 100 && number.Is(a.value) && !isNoWeight(strings.ToLower(a.name)) {
			d.unused = strings.Clone(a.name)
		}
	}
	u, v := d.number(source), d.number(target)
	weight, keep, err := d.parse(text.Trim(cell))
	if keep {
		d.links.Add(u, v, weight)
	}
	return err
}

// commit hands everything to the builder.
func (d *document) commit() error {
	switch {
	case d.weighed || d.EdgeWeight == None || d.links.Len() == 0:
	case d.EdgeWeight != "":
		return errNoSuchWeight(d.name, d.EdgeWeight)
	case d.unused != "":
		d.notef("%s: every link weighs 1; --edge-weight names an attribute with weights, such as %s.", d.name, english.Quote(d.unused))
	}
	d.finish(d.name)
	var nodes []int32
	if d.b.Reserve(max(d.keys.Len(), len(d.declared))) {
		nodes = slices.Repeat([]int32{-1}, d.keys.Len())
		if err := d.commitNodes(nodes); err != nil {
			return err
		}
	}
	return d.connectKeys(&d.links, nodes)
}

// connectKeys empties links into the builder, given the node for each key. If
// there was no room for those, the links are only counted.
func (r *reader) connectKeys(links *scratch.Entries, nodes []int32) error {
	defer links.Free()
	all, err := links.All()
	for l := range all {
		if nodes != nil {
			l.Row, l.Col = nodes[l.Row], nodes[l.Col]
		}
		r.b.Connect(l.Row, l.Col, l.Value)
	}
	return err
}

func errNoSuchWeight(file, attribute string) error {
	return fmt.Errorf("%s: no link has the attribute %s, which --edge-weight names", file, english.Quote(attribute))
}

// commitNodes sets the builder's node for each key.
func (d *document) commitNodes(nodes []int32) error {
	defer func() { d.labels.Free(); d.values.Free(); d.owners.Free() }()
	labels, labelsErr := collected(&d.labels)
	values, valuesErr := collected(&d.values)
	owners, err := d.owners.Slice()
	if err = cmp.Or(labelsErr, valuesErr, err); err != nil {
		return err
	}
	keys, titles := d.keys.Strings(), d.titles.Strings()
	d.keys = dataset.Index{}
	byLabel := (len(d.declared) == keys.Len() || d.aliases != nil) && areDistinct(&labels)
	for i, label := range labels.All() {
		nodes[d.declared[i]] = d.addLabelled(keys.View(int(d.declared[i])), label, byLabel)
	}
	for i, value := range values.All() {
		owner := owners[2*i:][:2]
		d.b.SetAttribute(nodes[d.declared[owner[0]]], titles.View(int(owner[1])), value)
		mapped.Done(owner)
	}
	var undeclared english.Tally
	for k, key := range keys.All() {
		switch {
		case nodes[k] >= 0:
		case d.aliases != nil:
			nodes[k] = nodes[d.aliases[k]]
		default:
			undeclared.Add(key)
			nodes[k] = d.b.AddNode(key)
		}
	}
	if undeclared.Count > 0 && len(d.declared) > 0 {
		d.notef("%s: nodes that only links name: %v.", d.name, undeclared)
	}
	return nil
}

// addLabelled adds a node that has a key and perhaps a label. One is its id,
// and the other an attribute.
func (r *reader) addLabelled(key, label string, byLabel bool) (node int32) {
	if !byLabel {
		if node = r.b.AddNode(key); label != "" {
			r.b.SetAttribute(node, "label", label)
		}
	} else if node = r.b.AddNode(label); key != label {
		r.b.SetAttribute(node, "id", key)
	}
	return node
}

// areDistinct reports whether labels can serve as ids.
func areDistinct(labels *dataset.Strings) bool {
	seen := dataset.NewIndex(*labels)
	for i, label := range labels.All() {
		if first, _ := seen.Find(label); label == "" || int(first) != i {
			return false
		}
	}
	return true
}

func collected(list *scratch.Strings) (s dataset.Strings, err error) {
	s.Ends, s.Bytes, err = list.Slices()
	return s, err
}
