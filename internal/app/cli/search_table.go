package cli

import (
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/search"
)

// memberRow is a member with all that it was found in.
type memberRow struct {
	*search.Member
	result           *search.Result
	community, group *search.Community // of rank 0 for none
}

// memberColumn is a column of memberTable, which is left out unless wanted.
type memberColumn struct {
	wanted bool
	field  formats.Field
	of     func(memberRow) formats.Value
}

func memberColumns(d *dataset.Dataset, results []*search.Result, withQuery bool) []memberColumn {
	rank := func(c *search.Community) formats.Value {
		if c == nil || c.Rank == 0 {
			return formats.Value{}
		}
		return formats.Int(c.Rank)
	}
	hasIDs := slices.ContainsFunc(results, func(r *search.Result) bool { return r.FromTree || r.Opened != nil })
	byMeaning := slices.ContainsFunc(results, func(r *search.Result) bool { return r.Meaning })
	hasPapers, hasLinks := d.Papers != nil, d.Papers == nil && d.LinkDetails.Texts() != nil
	return slices.DeleteFunc([]memberColumn{
		{true, formats.TextField("node"), func(m memberRow) formats.Value { return formats.Text(m.ID) }},
		{true, formats.IntField("community"), func(m memberRow) formats.Value { return rank(m.community) }},
		{true, formats.IntField("group"), func(m memberRow) formats.Value { return rank(m.group) }},
		{true, formats.FloatField("influence"), func(m memberRow) formats.Value { return formats.Float(m.Influence) }},
		{true, formats.FloatField("relevance"), func(m memberRow) formats.Value { return formats.Float(m.Relevance) }},
		{true, formats.BoolField("matched"), func(m memberRow) formats.Value { return formats.Bool(m.Matched) }},
		{true, formats.TextField("name"), func(m memberRow) formats.Value { return formats.Text(m.Name) }},
		{withQuery, formats.TextField("query"), func(m memberRow) formats.Value { return formats.Text(m.result.Query) }},
		{hasIDs, formats.TextField("community_id"), func(m memberRow) formats.Value { return formats.Text(m.community.ID) }},
		{hasPapers, formats.IntField("papers"), func(m memberRow) formats.Value { return formats.Int(int(m.Papers)) }},
		{hasLinks, formats.IntField("links"), func(m memberRow) formats.Value { return formats.Int(int(m.Links)) }},
		{hasPapers || hasLinks, formats.TextField("evidence"), func(m memberRow) formats.Value { return formats.Text(m.Evidence) }},
		{byMeaning, formats.BoolField("by_meaning"), func(m memberRow) formats.Value { return formats.Bool(m.ByMeaning) }},
	}, func(c memberColumn) bool { return !c.wanted })
}

// memberTable has a row for each member of each community, and for each listed
// outlier with an empty community.
func memberTable(d *dataset.Dataset, results []*search.Result, withQuery bool) formats.Table {
	t, columns := formats.Table{Data: d}, memberColumns(d, results, withQuery)
	for _, c := range columns {
		t.Fields = append(t.Fields, c.field)
	}
	t.Rows = func(yield func([]formats.Value) bool) {
		for _, r := range results {
			for _, c := range append(slices.Clip(r.Communities), search.Community{Members: r.OutlierMembers}) {
				groups := map[int32]*search.Community{}
				for i := range c.Groups {
					for _, m := range c.Groups[i].Members {
						groups[m.Node] = &c.Groups[i]
					}
				}
				for _, m := range c.Members {
					row := make([]formats.Value, len(columns))
					for i, column := range columns {
						row[i] = column.of(memberRow{&m, r, &c, groups[m.Node]})
					}
					if !yield(row) {
						return
					}
				}
			}
		}
	}
	return t
}
