// Package tokens cuts text into the ids that a pretrained encoder knows, as the
// model's tokenizer.json describes.
//
// The WordPiece model and SentencePiece's table of characters come from
// sugarme/tokenizer. Its pipeline and its Unigram model are not used, because
// their ids differ from the reference's on a quarter to a half of awkward texts.
package tokens

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Tokeniser is safe for concurrent use.
type Tokeniser struct {
	raw, normal   markers // found before and after normalising
	normalise     func(string) string
	split         func(string) []string
	model         func(ids []int32, word string) []int32
	before, after []int32
}

// step is a normaliser, a pre-tokeniser or a post-processor, of any type.
type step struct {
	Type                       string
	Normalizers, Pretokenizers []step

	CleanText      bool  `json:"clean_text"`
	SplitChinese   bool  `json:"handle_chinese_chars"`
	StripAccents   *bool `json:"strip_accents"`
	Lowercase      bool
	Charsmap       []byte `json:"precompiled_charsmap"`
	Pattern        struct{ String, Regex string }
	Content        string
	StripLeft      bool `json:"strip_left"`
	StripRight     bool `json:"strip_right"`
	Replacement    string
	AddPrefixSpace bool   `json:"add_prefix_space"`
	PrependScheme  string `json:"prepend_scheme"`

	Single        []struct{ SpecialToken *struct{ ID string } }
	SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
	Cls, Sep      [2]any                           // a token and its id
}

// Parse reads the contents of a tokenizer.json.
func Parse(contents []byte) (*Tokeniser, error) {
	var file struct {
		Added      []marker `json:"added_tokens"`
		Normalizer step
		Split      step `json:"pre_tokenizer"`
		Frame      step `json:"post_processor"`
		Model      modelSpec
	}
	if err := json.Unmarshal(contents, &file); err != nil {
		return nil, err
	}
	t := &Tokeniser{raw: newMarkers(file.Added, false), normal: newMarkers(file.Added, true)}
	var errs [4]error
	t.model, errs[0] = file.Model.build()
	t.normalise, errs[1] = file.Normalizer.normaliser()
	t.split, errs[2] = file.Split.splitter()
	t.before, t.after, errs[3] = file.Frame.frame()
	return t, cmp.Or(errs[:]...)
}

func unsupported(part, kind string) error {
	return fmt.Errorf("its %s is of the type %q: %w", part, kind, errors.ErrUnsupported)
}

// frame gives the ids that go around every text.
func (s step) frame() (before, after []int32, err error) {
	switch s.Type {
	case "BertProcessing", "RobertaProcessing":
		first, _ := s.Cls[1].(float64)
		last, _ := s.Sep[1].(float64)
		return []int32{int32(first)}, []int32{int32(last)}, nil
	case "TemplateProcessing":
		for _, part := range s.Single {
			if part.SpecialToken == nil {
				before, after = after, nil
			} else {
				after = append(after, s.SpecialTokens[part.SpecialToken.ID].IDs...)
			}
		}
		return before, after, nil
	}
	return nil, nil, unsupported("post-processor", s.Type)
}

// Append adds the ids of text to ids. It cuts the text so that they number at most limit.
func (t *Tokeniser) Append(ids []int32, text string, limit int) []int32 {
	end := len(ids) + max(0, limit-len(t.after))
	ids = append(ids, t.before...)
	t.raw.cut(strings.ToValidUTF8(text, "\ufffd"), &ids, func(text string) {
		t.normal.cut(t.normalise(text), &ids, func(text string) {
			for _, word := range t.split(text) {
				if len(ids) < end {
					ids = t.model(ids, word)
				}
			}
		})
	})
	return append(ids[:min(len(ids), end)], t.after...)
}

// marker is a token, such as [SEP], that is found in text before it is split into words.
type marker struct {
	ID                         int32
	Content                    string
	Lstrip, Rstrip, Normalized bool
}

type markers struct {
	list    []marker
	pattern *regexp.Regexp // has a group for each
}

func newMarkers(all []marker, normalised bool) markers {
	list := slices.DeleteFunc(slices.Clone(all), func(m marker) bool { return m.Normalized != normalised || m.Content == "" })
	slices.SortStableFunc(list, func(a, b marker) int { return len(b.Content) - len(a.Content) })
	var groups []string
	spaces := map[bool]string{true: `[\s\p{Z}]*`}
	for _, m := range list {
		groups = append(groups, spaces[m.Lstrip]+"("+regexp.QuoteMeta(m.Content)+")"+spaces[m.Rstrip])
	}
	return markers{list, regexp.MustCompile(strings.Join(groups, "|"))}
}

// cut appends the id of each marker in text, and visits the text between them.
func (m markers) cut(text string, ids *[]int32, visit func(string)) {
	from := 0
	if slices.ContainsFunc(m.list, func(m marker) bool { return strings.Contains(text, m.Content) }) {
		for _, found := range m.pattern.FindAllStringSubmatchIndex(text, -1) {
			visit(text[from:found[0]])
			group := slices.IndexFunc(found[2:], func(at int) bool { return at >= 0 }) / 2
			*ids, from = append(*ids, m.list[group].ID), found[1]
		}
	}
	visit(text[from:])
}
