package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/kith/kith/internal/reading/codec"
)

const (
	sampleStrings = `<sst><si><r><t>Ann </t></r><r><t>Lee</t></r><rPh><t>アン</t></rPh></si><si/><si><t>a_x000D_b_x005F_x0041_ &amp;</t></si></sst>`
	sampleStyles  = `<styleSheet><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`
	sampleSheet   = `<x:worksheet><x:sheetData>
		<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>2</x:v></x:c><x:c t="e"><x:f>1/0</x:f><x:v>#DIV/0!</x:v></x:c></x:row>
		<x:row r="4"><x:c r="A4"><x:v>1.23E+11</x:v></x:c><x:c r="C4" s="1"><x:v>43835</x:v></x:c></x:row>
		<x:row r="5"><x:c r="C5"><x:v>0.10000000000000001</x:v></x:c></x:row>
		</x:sheetData><x:mergeCells><x:mergeCell ref="A4:B5"/></x:mergeCells></x:worksheet>`
)

// readParts gives the numbered rows of a workbook with one sheet.
func readParts(t *testing.T, sheet, shared, styles string) (lines []string, err error) {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels": `<Relationship Type="x/officeDocument" Target="/xl/book.xml"/>`,
		"xl/book.xml": `<sheet name="S" rel:id="1"/>`,
		"xl/_rels/book.xml.rels": `<Relationship Id="1" Type="x/worksheet" Target="a.xml"/><Relationship Type="x/sharedStrings" Target="b.xml"/>` +
			`<Relationship Type="x/styles" Target="../xl/c.xml"/>`,
		"xl/a.xml": sheet, "xl/b.xml": shared, "xl/c.xml": styles,
	} {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(w, content)
	}
	archive.Close()
	b, err := open(t.Context(), codec.File{
		SectionReader: io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())),
		Afford:        func(int64) error { return nil }, Decimal: '.', Notef: func(string, ...any) {},
	})
	if err != nil {
		return nil, err
	}
	rows, err := b.Open("S")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for {
		row, err := rows.ReadRow()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprint(rows.Line(), ":", strings.Join(row, "|")))
	}
}

func TestCellsAsOtherWritersSpellThem(t *testing.T) {
	lines, err := readParts(t, sampleSheet, sampleStrings, sampleStyles)
	const want = "1:Ann Lee|a\rb_x0041_ &|#DIV/0!\n4:123000000000|123000000000|2020-01-05\n5:123000000000|123000000000|0.1"
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestNumberFormats(t *testing.T) {
	date, clock := numberFormat{date: true}, numberFormat{clock: true}
	for code, want := range map[string]numberFormat{
		`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`: date, "mmm": date, "[h]:mm": clock, "mm:ss": clock, "d/m/yy h:mm": {date: true, clock: true},
		"General": {}, `#,##0.0 "days"`: {}, `[Red]0\m;[Magenta]-0`: {}, `_-* #,##0\ [$USD]_-`: {}, "0.00E+00": {}, "00000": {digits: 5},
	} {
		if got := parseFormat(code); got != want {
			t.Errorf("%s: got %+v, want %+v", code, got, want)
		}
	}
}

// FuzzWorkbook looks for panics.
func FuzzWorkbook(f *testing.F) {
	f.Add(sampleSheet, sampleStrings, sampleStyles)
	f.Fuzz(func(t *testing.T, sheet, shared, styles string) { _, _ = readParts(t, sheet, shared, styles) })
}
