package tokens

import (
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"
)

type modelSpec struct {
	Type         string
	Vocab        json.RawMessage
	UnknownToken string `json:"unk_token"`
	UnknownID    *int32 `json:"unk_id"`
	Prefix       string `json:"continuing_subword_prefix"`
	LongestWord  int    `json:"max_input_chars_per_word"`
	ByteFallback bool   `json:"byte_fallback"`
}

// build gives the function that appends a word's ids. Old files name no type.
func (m *modelSpec) build() (func(ids []int32, word string) []int32, error) {
	switch {
	case m.LongestWord > 0:
		return m.wordPiece()
	case m.UnknownID != nil && !m.ByteFallback:
		return m.unigram()
	}
	return nil, unsupported("model", m.Type)
}

func (m *modelSpec) wordPiece() (func(ids []int32, word string) []int32, error) {
	var vocabulary model.Vocab
	if err := json.Unmarshal(m.Vocab, &vocabulary); err != nil {
		return nil, err
	}
	if _, ok := vocabulary[m.UnknownToken]; !ok {
		return nil, errors.New("its vocabulary has no token for unknown words")
	}
	pieces := wordpiece.NewWordPieceBuilder().Vocab(&vocabulary).UnkToken(m.UnknownToken).
		ContinuingSubwordPrefix(m.Prefix).MaxInputCharsPerWord(m.LongestWord).Build()
	return func(ids []int32, word string) []int32 {
		found, _ := pieces.Tokenize(word) // fails only without the unknown token
		for _, token := range found {
			ids = append(ids, int32(token.Id))
		}
		return ids
	}, nil
}

// unigram cuts a word into its likeliest pieces (Kudo, 2018).
type unigram struct {
	pieces  map[string]piece
	unknown piece
	longest int // in bytes
}

type piece struct {
	id    int32
	score float64 // the log of its probability
}

func (m *modelSpec) unigram() (func(ids []int32, word string) []int32, error) {
	const unknownPenalty = 10 // SentencePiece's
	var vocabulary [][2]any
	if err := json.Unmarshal(m.Vocab, &vocabulary); err != nil {
		return nil, err
	}
	u := &unigram{pieces: make(map[string]piece, len(vocabulary)), unknown: piece{id: *m.UnknownID}}
	for id, entry := range vocabulary {
		text, _ := entry[0].(string)
		score, _ := entry[1].(float64)
		u.pieces[text] = piece{int32(id), score}
		u.longest, u.unknown.score = max(u.longest, len(text)), min(u.unknown.score, score-unknownPenalty)
	}
	return u.append, nil
}

func (u *unigram) append(ids []int32, word string) []int32 {
	// best[end] is the last piece of the best cut of word[:end], with the whole cut's score.
	best := make([]struct {
		piece
		length int
	}, len(word)+1)
	for start, r := range word {
		for end := start + utf8.RuneLen(r); end <= min(len(word), start+max(u.longest, utf8.UTFMax)); end++ {
			p, known := u.pieces[word[start:end]]
			if !known && end == start+utf8.RuneLen(r) {
				p, known = u.unknown, true
			}
			if p.score += best[start].score; known && (best[end].length == 0 || p.score > best[end].score) {
				best[end].piece, best[end].length = p, end-start
			}
		}
	}
	first := len(ids)
	for end := len(word); end > 0; end -= best[end].length {
		if id := best[end].id; id != u.unknown.id || len(ids) == first || ids[len(ids)-1] != id { // unknowns in a row are one
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}
