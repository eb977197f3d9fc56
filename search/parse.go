package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on a query.
const (
	MaxQueryBytes = 4096
	MaxQueryTerms = 64 // words and phrases; a phrase may have as many words
	MaxQueryDepth = 32 // parentheses and NOTs inside one another
)

// CheckQuery reports a malformed query, as an [*InputError]. It needs no corpus.
func CheckQuery(query string) error {
	_, err := parse(query)
	return err
}

// parse reads this grammar, and gives nil for a blank query.
//
//	any     = all {"OR" all}
//	all     = row {"AND" row}
//	row     = operand {operand}
//	operand = ("NOT" | "-") operand | [column ":"] ("(" any ")" | (word | phrase) ["*"])
func parse(query string) (*expression, error) {
	if len(query) > MaxQueryBytes {
		return nil, invalidf("the query has %d bytes, over the limit of %d", len(query), MaxQueryBytes)
	}
	p := &parser{query: query}
	if err := p.scan(); err != nil || len(p.symbols) == 1 {
		return nil, err
	}
	e, err := p.any(symbol{})
	if err == nil && p.peek().kind != end {
		return nil, p.failf(p.peek().offset, "this ) closes nothing")
	}
	return e, err
}

type symbolKind uint8

const (
	end symbolKind = iota
	text
	columnName
	opening
	closing
	andSign
	orSign
	notSign
)

var operatorWords = map[string]symbolKind{
	"AND": andSign, "&": andSign, "&&": andSign, "OR": orSign, "|": orSign, "||": orSign, "NOT": notSign,
}

type symbol struct {
	kind           symbolKind
	text           string
	quoted, prefix bool
	offset         int
}

type parser struct {
	query        string
	symbols      []symbol
	terms, depth int
}

func (p *parser) failf(offset int, format string, args ...any) error {
	return &InputError{Reason: fmt.Sprintf(format, args...), Query: p.query, Offset: offset}
}

func isQuote(r rune) bool  { return strings.ContainsRune(`"“”„«»`, r) }
func isGap(r rune) bool    { return unicode.IsSpace(r) || r == ',' || r == ';' }
func endsWord(r rune) bool { return isGap(r) || isQuote(r) || r == '(' || r == ')' }

// scan cuts the query into symbols.
func (p *parser) scan() error {
	for at := 0; at < len(p.query); {
		r, size := utf8.DecodeRuneInString(p.query[at:])
		s, next := symbol{kind: text, offset: at}, at+size
		isValue := len(p.symbols) > 0 && p.symbols[len(p.symbols)-1].kind == columnName
		var err error
		switch following, _ := utf8.DecodeRuneInString(p.query[next:]); {
		case isGap(r):
			at = next
			continue
		case r == '(':
			s.kind = opening
		case r == ')':
			s.kind = closing
		case r == '-' && !isValue && (unicode.IsLetter(following) || isQuote(following) || following == '('):
			s.kind, s.text = notSign, "-"
		case isQuote(r):
			next, err = p.scanPhrase(&s, next, isValue)
		default:
			next, err = p.scanWord(&s, isValue)
		}
		if err != nil {
			return err
		}
		p.symbols, at = append(p.symbols, s), next
	}
	p.symbols = append(p.symbols, symbol{kind: end, offset: len(p.query)})
	p.markLowerCaseOperators()
	return nil
}

func (p *parser) scanPhrase(s *symbol, start int, isValue bool) (next int, err error) {
	length := strings.IndexFunc(p.query[start:], isQuote)
	if length < 0 {
		return 0, p.failf(s.offset, "this quote is never closed")
	}
	if s.text, s.quoted = strings.TrimSpace(p.query[start:start+length]), true; s.text == "" {
		return 0, p.failf(s.offset, "there is nothing between these quotes")
	}
	_, size := utf8.DecodeRuneInString(p.query[start+length:])
	switch next = start + length + size; {
	case strings.HasPrefix(p.query[next:], "*"):
		s.prefix = true
		next++
	case strings.HasPrefix(p.query[next:], ":") && !isValue:
		s.kind = columnName
		next++
	}
	return next, nil
}

func (p *parser) scanWord(s *symbol, isValue bool) (next int, err error) {
	word := p.query[s.offset:]
	if length := strings.IndexFunc(word, endsWord); length >= 0 {
		word = word[:length]
	}
	// A colon names a column, except in the likes of Pod::Weaver, https://… and 12:30.
	if name, value, found := strings.Cut(word, ":"); found && !isValue && name != "" && !isDigits(name) &&
		!strings.HasPrefix(value, ":") && !strings.HasPrefix(value, "//") {
		s.kind, s.text = columnName, name
		return s.offset + len(name) + 1, nil
	}
	s.text, s.prefix = strings.CutSuffix(word, "*")
	if star := strings.IndexByte(s.text, '*'); star >= 0 || s.text == "" {
		return 0, p.failf(s.offset+max(star, 0), "a * can only end a word, as in print*")
	}
	if kind, isOperator := operatorWords[word]; isOperator && !isValue {
		s.kind = kind
	}
	return s.offset + len(word), nil
}

// markLowerCaseOperators takes "and", "or" and "not" as operators where they
// stand as such. Elsewhere they stay words.
func (p *parser) markLowerCaseOperators() {
	before := end
	for i := range len(p.symbols) - 1 {
		s, after := &p.symbols[i], p.symbols[i+1].kind
		kind, isOperator := operatorWords[strings.ToUpper(s.text)]
		if isOperator && s.kind == text && !s.quoted && !s.prefix && before != columnName && after.startsOperand() &&
			(kind == notSign || before == text || before == closing) {
			s.kind = kind
		}
		before = s.kind
	}
}

func (k symbolKind) startsOperand() bool {
	return k == text || k == columnName || k == opening || k == notSign
}

func (p *parser) peek() symbol { return p.symbols[0] }

func (p *parser) accept(kind symbolKind) bool {
	if p.peek().kind != kind {
		return false
	}
	p.symbols = p.symbols[1:]
	return true
}

// sequence reads one operand, and then another for as long as more says so.
func sequence(operand func() (*expression, error), more func() bool) (operands []*expression, err error) {
	for first := true; first || more(); first = false {
		e, err := operand()
		if err != nil {
			return nil, err
		}
		operands = append(operands, e)
	}
	return operands, nil
}

func (p *parser) any(column symbol) (*expression, error) {
	operands, err := sequence(func() (*expression, error) { return p.all(column) }, func() bool { return p.accept(orSign) })
	return join(or, operands), err
}

func (p *parser) all(column symbol) (*expression, error) {
	operands, err := sequence(func() (*expression, error) { return p.row(column) }, func() bool { return p.accept(andSign) })
	return join(and, operands), err
}

func (p *parser) row(column symbol) (*expression, error) {
	operands, err := sequence(func() (*expression, error) { return p.operand(column) }, func() bool { return p.peek().kind.startsOperand() })
	if telling := slices.DeleteFunc(slices.Clone(operands), (*expression).isFiller); slices.ContainsFunc(telling, (*expression).isTopic) {
		e := join(beside, telling)
		if len(telling) > 1 {
			e.said = operands
		}
		return e, err
	}
	return join(beside, operands), err
}

func (p *parser) operand(column symbol) (*expression, error) {
	s := p.peek()
	if p.depth++; p.depth > MaxQueryDepth+1 {
		return nil, p.failf(s.offset, "the query nests deeper than the limit of %d", MaxQueryDepth)
	}
	defer func() { p.depth-- }()

	if p.accept(columnName) {
		if column = s; p.peek().kind != text && p.peek().kind != opening {
			return nil, p.failf(p.peek().offset, "a value must follow %s:", s.text)
		}
		s = p.peek()
	}
	switch {
	case p.accept(text):
		if p.terms++; p.terms > MaxQueryTerms {
			return nil, p.failf(s.offset, "the query has more than the limit of %d words and phrases", MaxQueryTerms)
		}
		return &expression{text: s.text, quoted: s.quoted, prefix: s.prefix, column: column.text, offset: s.offset, columnOffset: column.offset}, nil
	case p.accept(notSign):
		e, err := p.operand(column)
		return &expression{op: not, operands: []*expression{e}}, err
	case p.accept(opening):
		e, err := p.any(column)
		if err == nil && !p.accept(closing) {
			err = p.failf(s.offset, "this ( is never closed")
		}
		return e, err
	case s.kind == end:
		return nil, p.failf(s.offset, "a word is missing at the end")
	default:
		return nil, p.failf(s.offset, "a word is missing before %s", cmp.Or(s.text, ")"))
	}
}
