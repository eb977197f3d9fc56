package search

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
)

type operator uint8

const (
	leaf   operator = iota
	beside          // words side by side: AND, which may be loosened to OR
	and
	or
	not
)

// expression is a parsed query, or a part of one.
type expression struct {
	op       operator
	operands []*expression
	said     []*expression // those of words side by side, before words of grammar were dropped

	// A leaf's.
	text   string
	quoted bool
	prefix bool   // its last word may go on
	column string // where to look; "" for anywhere

	offset, columnOffset int // in the query
}

// join combines operands. One is returned as it is.
func join(op operator, operands []*expression) *expression {
	if len(operands) == 1 {
		return operands[0]
	}
	return &expression{op: op, operands: operands}
}

// String writes e with every operator spelled out. It parses to the same meaning.
func (e *expression) String() string {
	switch {
	case e == nil:
		return ""
	case e.op == leaf:
		return e.leafString()
	}
	parts := make([]string, len(e.operands))
	for i, operand := range e.operands {
		if parts[i] = operand.String(); operand.op != leaf && operand.op != not {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	switch e.op {
	case not:
		return "NOT " + parts[0]
	case or:
		return strings.Join(parts, " OR ")
	default:
		return strings.Join(parts, " AND ")
	}
}

func (e *expression) leafString() string {
	s := e.text
	if _, isOperator := operatorWords[strings.ToUpper(s)]; e.quoted || isOperator {
		s = `"` + s + `"`
	}
	if e.prefix {
		s += "*"
	}
	switch {
	case e.column == "":
		return s
	case strings.ContainsFunc(e.column, func(r rune) bool { return endsWord(r) || r == ':' || r == '-' }):
		return `"` + e.column + `":` + s
	default:
		return e.column + ":" + s
	}
}

// isTopic reports whether e asks for a subject, as opposed to only narrowing one down.
func (e *expression) isTopic() bool {
	if e.op == leaf {
		return e.column == ""
	}
	return e.op != not && slices.ContainsFunc(e.operands, (*expression).isTopic)
}

// topicLeaves lists the words and phrases that e, which may be nil, asks for.
func (e *expression) topicLeaves() (leaves []*expression) {
	switch {
	case e == nil || !e.isTopic():
		return nil
	case e.op == leaf:
		return []*expression{e}
	}
	for _, operand := range e.operands {
		leaves = append(leaves, operand.topicLeaves()...)
	}
	return leaves
}

// isFiller reports whether e is a bare word of grammar, or mere punctuation.
// Capitals mark an abbreviation, such as IT or WHO.
func (e *expression) isFiller() bool {
	if e.op != leaf || e.quoted || e.prefix || e.column != "" {
		return false
	}
	return lexicon.IsStopWord(strings.ToLower(e.text)) && e.text != strings.ToUpper(e.text) ||
		len(slices.Collect(lexicon.Tokens(e.text))) == 0
}

// loosened is e with OR between the topics that stand side by side.
// Exclusions and column filters still hold.
func (e *expression) loosened() *expression {
	if e == nil || e.op == leaf || e.op == not {
		return e
	}
	var topics, rest []*expression
	for _, operand := range e.operands {
		if e.op == beside && operand.isTopic() {
			topics = append(topics, operand.loosened())
		} else {
			rest = append(rest, operand.loosened())
		}
	}
	if len(topics) > 0 {
		rest = slices.Insert(rest, 0, join(or, topics))
	}
	return join(e.op, rest)
}
