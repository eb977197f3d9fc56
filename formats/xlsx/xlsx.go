// Package xlsx lets package formats read and write Excel workbooks. Import it
// for that side effect.
package xlsx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/text"
)

func init() {
	codec.ByExtension["xlsx"] = codec.Codec{OpenBook: open, Write: write}
	codec.ByExtension["xlsm"] = codec.Codec{OpenBook: open}
}

// book reads the parts of ECMA-376's SpreadsheetML that hold values. Excelize,
// which writes workbooks here, gives a cell's type and format only by holding
// its whole sheet.
type book struct {
	ctx   context.Context
	file  codec.File
	parts map[string]*zip.File // by path, in lower case

	sheets   []string
	paths    map[string]string // of the sheets, by name
	from1904 bool
	shared   dataset.Strings
	formats  []numberFormat // by a cell's style
}

func open(ctx context.Context, file codec.File) (codec.Book, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("it is not an xlsx workbook that can be read, so save it again or as CSV: %w", err)
	}
	b := &book{ctx: ctx, file: file, parts: map[string]*zip.File{}, paths: map[string]string{}}
	unpacked := 0.0
	for _, part := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
		unpacked += float64(part.UncompressedSize64)
	}
	if unpacked > text.FreeSize+text.MaxRatio*float64(file.Size()) {
		return nil, text.ErrBomb
	}
	top, err := b.related("")
	if err != nil {
		return nil, err
	}
	related, err := b.related(top["officeDocument"])
	if err != nil {
		return nil, err
	}
	return b, errors.Join(b.readWorkbook(top["officeDocument"], related), b.readStrings(related["sharedStrings"]), b.readStyles(related["styles"]))
}

func (b *book) Sheets() []string { return b.sheets }

// each visits the tokens of a part.
func (b *book) each(name string, visit func(*markup.Token) error) error {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return fmt.Errorf("it is not an xlsx workbook that can be read, so save it again or as CSV: it lacks %s", name)
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return markup.Each(text.NewScanner(name, r), visit)
}

// related gives the paths of the parts that a part refers to, by their ids and by their types.
func (b *book) related(part string) (map[string]string, error) {
	dir, name := path.Split(part)
	paths := map[string]string{}
	return paths, b.each(dir+"_rels/"+name+".rels", func(t *markup.Token) error {
		if opens(t) == "Relationship" {
			target, absolute := strings.CutPrefix(t.Get("Target"), "/")
			if target = strings.Clone(target); !absolute {
				target = path.Join(dir, target)
			}
			kind := strings.Clone(path.Base(t.Get("Type")))
			if paths[kind] = target; kind == "worksheet" { // as opposed to a sheet that is one chart
				paths["#"+t.Get("Id")] = target
			}
		}
		return nil
	})
}

// opens is the name of the element that a token starts, or "".
func opens(t *markup.Token) string {
	if t.Kind == markup.Start || t.Kind == markup.Empty {
		return t.Name
	}
	return ""
}

func (b *book) readWorkbook(part string, related map[string]string) error {
	var hidden []string
	err := b.each(part, func(t *markup.Token) error {
		switch name := strings.Clone(t.Get("name")); opens(t) {
		case "workbookPr":
			b.from1904 = b.from1904 || t.Get("date1904") == "1" || t.Get("date1904") == "true"
		case "sheet":
			switch b.paths[name] = related["#"+t.GetPrefixed("id")]; {
			case b.paths[name] == "":
			case t.Get("state") == "hidden" || t.Get("state") == "veryHidden":
				hidden = append(hidden, name)
			default:
				b.sheets = append(b.sheets, name)
			}
		}
		return nil
	})
	if len(hidden) > 0 {
		b.file.Notef("hidden sheets were not read: %q.", hidden)
	}
	return err
}

func (b *book) readStrings(name string) error {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil
	}
	if err := b.file.Afford(2 * int64(part.UncompressedSize64)); err != nil {
		return err
	}
	var content richText
	return b.each(name, func(t *markup.Token) error {
		if content.see(t); t.Name == "si" && (t.Kind == markup.End || t.Kind == markup.Empty) {
			b.shared.Append(content.take())
			return b.ctx.Err()
		}
		return nil
	})
}

// richText collects a cell's value, or its runs of text without their phonetic guides.
type richText struct {
	bytes            []byte
	inside, phonetic bool
}

func (r *richText) see(t *markup.Token) {
	switch {
	case t.Kind == markup.Text && r.inside && !r.phonetic:
		r.bytes = append(r.bytes, t.Text()...)
	case t.Kind == markup.Text || t.Kind == markup.Other:
	case t.Name == "t" || t.Name == "v":
		r.inside = t.Kind == markup.Start
	case t.Name == "rPh":
		r.phonetic = t.Kind == markup.Start
	}
}

// escapes stand for characters that XML cannot hold, as _x000D_ does.
var escapes = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (r *richText) take() string {
	content := string(r.bytes)
	if r.bytes = r.bytes[:0]; !strings.Contains(content, "_x") {
		return content
	}
	return escapes.ReplaceAllStringFunc(content, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
