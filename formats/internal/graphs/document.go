// Package graphs reads the formats that are made for graphs, such as GraphML and Pajek.
package graphs

import (
	"cmp"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// document collects a file that declares nodes and links, with attributes, in
// any order. It holds them until the end, when it is known what the ids are.
type document struct {
	*links.Held // whose keys are what the file's links call nodes
	nodeAttributes

	declared []int32 // keys, in the file's order
	labels   scratch.Strings
	aliases  []int32 // if set, the key that each key in links stands for
}

func newDocument(r *reading.Reader, name string) *document {
	r.CountRepeats()
	return &document{Held: links.NewHeld(r, name), nodeAttributes: newNodeAttributes(r), labels: scratch.NewStrings(r.Space, 1)}
}

// nodeAttributes holds attributes until their nodes are added.
type nodeAttributes struct {
	titles dataset.Index
	values scratch.Strings
	owners scratch.List[int32] // for each value, its node, and a position in titles
}

func newNodeAttributes(r *reading.Reader) nodeAttributes {
	return nodeAttributes{values: scratch.NewStrings(r.Space, 1), owners: scratch.NewList[int32](r.Space, 1)}
}

func (n *nodeAttributes) give(owner int32, attributes []reading.Attribute) {
	for _, a := range attributes {
		n.owners.Append(owner, n.titles.Add(a.Name))
		n.values.Append(text.Trim(a.Value))
	}
}

// handOver empties n into the builder, given the node for each owner.
func (n *nodeAttributes) handOver(b *dataset.Builder, nodes []int32) error {
	defer func() { n.values.Free(); n.owners.Free() }()
	values, valuesErr := reading.Collected(&n.values)
	owners, err := n.owners.Slice()
	if err = cmp.Or(valuesErr, err); err != nil {
		return err
	}
	titles := n.titles.Strings()
	for i, value := range values.All() {
		owner := owners[2*i:][:2]
		b.SetAttribute(nodes[owner[0]], titles.View(int(owner[1])), value)
		mapped.Done(owner)
	}
	return nil
}

// addNode declares a node. If every node has a label of its own, those become the ids.
func (d *document) addNode(key, label string, attributes []reading.Attribute) {
	k := d.Number(key)
	d.give(k, attributes)
	d.declared = append(d.declared, k)
	d.labels.Append(label)
}

func (d *document) addLink(source, target string, attributes []reading.Attribute, w links.Way) error {
	weight := d.TakeWeight(&attributes)
	return d.HoldWith(d.Number(source), d.Number(target), weight, attributes, w)
}

// commit hands everything to the builder.
func (d *document) commit() error {
	if err := d.CheckNamedWeight(); err != nil {
		return err
	}
	d.Note()
	var nodes []int32
	if d.Builder.Reserve(max(d.Keys.Len(), len(d.declared))) {
		nodes = slices.Repeat([]int32{-1}, d.Keys.Len())
		if err := d.commitNodes(nodes); err != nil {
			return err
		}
	}
	return d.Connect(nodes)
}

// commitNodes sets the builder's node for each key.
func (d *document) commitNodes(nodes []int32) error {
	defer d.labels.Free()
	labels, err := reading.Collected(&d.labels)
	if err != nil {
		return err
	}
	keys := d.Keys.Strings()
	d.Keys = dataset.Index{}
	byLabel := (len(d.declared) == keys.Len() || d.aliases != nil) && areDistinct(&labels)
	for i, label := range labels.All() {
		nodes[d.declared[i]] = addLabelled(d.Reader, keys.View(int(d.declared[i])), label, byLabel)
	}
	if err := d.handOver(d.Builder, nodes); err != nil {
		return err
	}
	var undeclared english.Tally
	for k, key := range keys.All() {
		switch {
		case nodes[k] >= 0:
		case d.aliases != nil:
			nodes[k] = nodes[d.aliases[k]]
		default:
			undeclared.Add(key)
			nodes[k] = d.Builder.AddNode(key)
		}
	}
	if undeclared.Count > 0 && len(d.declared) > 0 {
		d.Notef("%s: nodes that only links name: %v.", d.File, undeclared)
	}
	return nil
}

// addLabelled adds a node that has a key and perhaps a label. One is its id,
// and the other an attribute.
func addLabelled(r *reading.Reader, key, label string, byLabel bool) (node int32) {
	if !byLabel {
		if node = r.Builder.AddNode(key); label != "" {
			r.Builder.SetAttribute(node, "label", label)
		}
	} else if node = r.Builder.AddNode(label); key != label {
		r.Builder.SetAttribute(node, "id", key)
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
