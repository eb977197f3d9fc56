package cli

import (
	"cmp"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
)

// centralityFields say how central each node is. Where links have no direction,
// each counts both in and out.
func centralityFields(c *kith.Contents) []formats.NodeField {
	arcs := cmp.Or(c.Data.Arcs, c.Data.Graph.Mutual())
	out := arcs.OutDegrees()
	return []formats.NodeField{
		{Field: formats.IntField("in_links"), Of: func(v int32) formats.Value { return formats.Int(len(arcs.Into(v))) }},
		{Field: formats.IntField("out_links"), Of: func(v int32) formats.Value { return formats.Int(int(out[v])) }},
		{Field: formats.FloatField("pagerank"), Of: func(v int32) formats.Value { return formats.Float(c.Index.PageRank[v]) }},
	}
}
