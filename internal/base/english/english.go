// Package english writes numbers for people to read.
package english

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var printer = message.NewPrinter(language.English)

// Sprintf is fmt.Sprintf with thousands separators.
func Sprintf(format string, args ...any) string { return printer.Sprintf(format, args...) }

// Count gives a number with its noun, such as "1 node" or "2,708 communities".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		noun = stem + "ie"
	}
	return Sprintf("%d %ss", n, noun)
}

// Shortfall sets the bytes that a job needs beside its limit, to follow "this needs".
func Shortfall(need, limit int64) string {
	const mebibyte = 1 << 20
	return fmt.Sprintf("%d MiB of memory, and the limit is %d MiB", (need+mebibyte-1)/mebibyte, limit/mebibyte)
}
