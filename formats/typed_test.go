package formats_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

func TestTypedFormatsAreReadByTheirTypes(t *testing.T) {
	t.Chdir(t.TempDir())
	runPython(t, "write_typed.py")
	const teams, cells = "team/text a=p b=q c=p", "zip=02139,10001, born=2020-01-05,1999-12-31 23:00:00, at=08:15:00,09:00:00, code=4711,1001-01-001, " +
		"share=0.125,1000000000000000000000, ok=TRUE,FALSE, sum=,,"
	for _, c := range []struct {
		path, want, cells, note string
		options                 formats.Options
	}{
		{path: "logical", want: "home.town/text a=Oslo b=Lima | cites/kept", cells: "half=0.5,-2, price=7,-0.05,1200.5 born=2020-01-02 03:04:05,1900-01-01 00:00:00, " +
			"at=00:30:00,23:59:01, key=00000000-0000-0000-0000-000000000001,"},
		{path: "vectors", want: "a-b b-c | dense a=[0.5 1] b=[0 0] c=[2 -3]", note: "missing"},
		{path: "node-vectors", want: teams + " | dense a=[0.5 1] b=[0 0] c=[2 -3]", note: "read as vectors"},
		{path: "node-vectors", options: formats.Options{Ignore: []string{"X"}}, want: "a-b b-c | " + teams + "\n"},
		{path: "whole-vectors", want: "dense a=[1 0] b=[0 1] c=[1 1]"},
		{path: "named-range", want: "5-7 7-9 | team/text 5=p 7=q 9=p\n"},
		{path: "range", want: "0-1 1-2 | team/text 0=p 1=q 2=p\n"},
		{path: "text-index", want: "a-b b-c | " + teams + "\n"},
		{path: "left-over-index", want: "a-b b-c | " + teams + "\n"},
		{path: "partitioned", want: "team/text a=p c=p b=q\n"},
		{path: "spark", want: "a-b b-c:1.234\n"},
		{path: "spark", options: formats.Options{Decimal: ','}, want: "a-b b-c:1.234\n"},
		{path: "cells.xlsx", want: "a-b a-c b-c |", cells: cells, note: "formulas that were saved without a value, read as empty: 1"},
		{path: "cells-1904.xlsx", cells: cells, note: `and not ["Sheet"]`},
		{path: "masks.npz", want: "train 0=0 | val 1=1 2=1", note: "train has 2 splits"},
		{path: "masks.npz", note: "left out: pos."},
	} {
		d, err := formats.Read(t.Context(), c.path, c.options)
		if err != nil {
			t.Error(err)
			continue
		}
		var columns []string
		for _, column := range d.Columns {
			columns = append(columns, column.Name+"="+strings.Join(list(column.Cells), ","))
		}
		for got, want := range map[string]string{describe(t, d) + "\n": c.want, strings.Join(columns, " ") + "\n": c.cells, fmt.Sprint(d.Report.Notes): c.note} {
			if !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", c.path, got, want)
			}
		}
	}
}

func TestGraphMLHasCellsAsTypedAndNoLayout(t *testing.T) {
	var b dataset.Builder
	for name, cells := range map[string][2]string{
		"zip": {"02139", "10001"}, "account": {"12345678901234567891", "7"}, "big": {"9007199254740993", "NA"},
		"price": {"1.50", "2"}, "share": {"45%", "5%"}, "Size": {"3", "4"},
	} {
		b.SetAttribute(b.AddNode("a"), name, cells[0])
		b.SetAttribute(b.AddNode("b"), name, cells[1])
	}
	d, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "g.graphml")
	err = formats.Write(t.Context(), path, formats.Table{Data: d, Fields: []formats.Field{formats.TextField("node")}, Rows: func(yield func([]formats.Value) bool) {
		yield([]formats.Value{formats.Text("a")})
	}})
	got, _ := os.ReadFile(path)
	for _, want := range []string{
		">02139<", ">12345678901234567891<", ">9007199254740993<", ">1.50<", ">45%<", `"zip" attr.type="string"`, `"account" attr.type="string"`,
		`"big" attr.type="long"`, `"price" attr.type="double"`, `"given Size" attr.type="long"`,
	} {
		if !bytes.Contains(got, []byte(want)) {
			t.Errorf("error %v, and no %s in %s", err, want, got)
		}
	}
}
