//go:build !purego

package kernel

var neon = isa{
	lanes:     4,
	widths:    []width{{4, gemmsNEON[0], spmmsNEON[0], dotsNEON, softmaxNEON}},
	gemms:     gemmsNEON[1:],
	spmms:     spmmsNEON[1:],
	randomAsm: randomNEON, dropAsm: dropNEON, gateAsm: gateNEON, adamAsm: adamNEON,
}

// Every arm64 CPU that Go supports has NEON.
func init() { register(neon.path("neon")) }
