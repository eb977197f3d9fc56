package tokens

import (
	"cmp"
	"encoding/binary"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/sugarme/tokenizer/spm"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

func (s step) normaliser() (func(string) string, error) {
	switch s.Type {
	case "", "Sequence":
		all := func(text string) string { return text }
		for _, part := range s.Normalizers {
			next, err := part.normaliser()
			if err != nil {
				return nil, err
			}
			earlier := all
			all = func(text string) string { return next(earlier(text)) }
		}
		return all, nil
	case "BertNormalizer":
		return s.bert, nil
	case "Precompiled":
		return precompiled(s.Charsmap)
	case "Replace":
		pattern, err := regexp.Compile(cmp.Or(s.Pattern.Regex, regexp.QuoteMeta(s.Pattern.String)))
		return func(text string) string { return pattern.ReplaceAllLiteralString(text, s.Content) }, err
	case "Strip":
		return s.strip, nil
	}
	return nil, unsupported("normaliser", s.Type)
}

func (s step) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

// isIn knows only the characters of Unicode 8, as the reference does.
func isIn(r rune, classes ...*unicode.RangeTable) bool {
	return unicode.In(r, classes...) && unicode.Is(rangetable.Assigned("8.0.0"), r)
}

// ideographs are words by themselves to BERT.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

func (s step) bert(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case s.CleanText && (r == '\t' || r == '\n' || r == '\r'):
			out.WriteByte(' ')
		case s.CleanText && (r == unicode.ReplacementChar || isIn(r, unicode.Cc, unicode.Cf, unicode.Co)):
		case s.SplitChinese && unicode.Is(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if *cmp.Or(s.StripAccents, &s.Lowercase) {
		text = strings.Map(func(r rune) rune {
			if isIn(r, unicode.Mn) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if s.Lowercase {
		text = strings.ToLower(text)
	}
	return text
}

// precompiled applies SentencePiece's table as the reference does: to a whole
// grapheme of under 6 bytes if it can, and otherwise to each character.
func precompiled(charsmap []byte) (func(string) string, error) {
	const trieBlock = 1024 // bytes
	if len(charsmap) < 4+trieBlock || int64(binary.LittleEndian.Uint32(charsmap)) > int64(len(charsmap)-4) {
		return nil, errors.New("its table of characters is cut short")
	}
	table, err := spm.NewPrecompiledFrom(charsmap)
	replace := func(out *strings.Builder, part string) bool {
		found := table.Trie.CommonPrefixSearch([]byte(part))
		if len(found) > 0 {
			replacement, _, _ := strings.Cut(table.Normalized[found[0]:], "\x00")
			out.WriteString(replacement)
		}
		return len(found) > 0
	}
	return func(text string) string {
		var out strings.Builder
		for grapheme, state := "", -1; text != ""; {
			if grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state); len(grapheme) < 6 && replace(&out, grapheme) {
				continue
			}
			for _, r := range grapheme {
				if !replace(&out, string(r)) {
					out.WriteRune(r)
				}
			}
		}
		return out.String()
	}, err
}

func (s step) splitter() (func(string) []string, error) {
	switch s.Type {
	case "Sequence":
		all := func(text string) []string { return []string{text} }
		for _, part := range s.Pretokenizers {
			next, err := part.splitter()
			if err != nil {
				return nil, err
			}
			earlier := all
			all = func(text string) (words []string) {
				for _, word := range earlier(text) {
					words = append(words, next(word)...)
				}
				return words
			}
		}
		return all, nil
	case "WhitespaceSplit":
		return strings.Fields, nil
	case "BertPreTokenizer":
		return wordsAndPunctuation, nil
	case "Metaspace":
		if s.AddPrefixSpace || s.PrependScheme == "always" {
			return s.markedWords, nil
		}
	}
	return nil, unsupported("pre-tokeniser", s.Type)
}

func wordsAndPunctuation(text string) (words []string) {
	for word := range strings.FieldsSeq(text) {
		from := 0
		for at, r := range word {
			if isIn(r, unicode.P) || r <= unicode.MaxASCII && unicode.IsSymbol(r) {
				words, from = append(words, word[from:at], string(r)), at+len(string(r))
			}
		}
		words = append(words, word[from:])
	}
	return words
}

// markedWords starts each word with the mark that stands for a space.
func (s step) markedWords(text string) []string {
	if text == "" {
		return nil
	}
	mark := s.Replacement
	words := strings.Split(strings.TrimPrefix(strings.ReplaceAll(text, " ", mark), mark), mark)
	for i := range words {
		words[i] = mark + words[i]
	}
	return words
}
