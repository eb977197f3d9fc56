//go:build !purego

package kernel

// neon leaves sift to its portable twin: NEON cannot compress a vector.
var neon = isa{
	lanes:     4,
	widths:    []width{{4, gemmsNEON[0], spmmsNEON[0], dotsNEON, softmaxNEON}},
	gemms:     gemmsNEON[1:],
	spmms:     spmmsNEON[1:],
	scatters:  scattersNEON,
	agreeAsm:  agreeNEON,
	randomAsm: randomNEON, dropAsm: dropNEON, gateAsm: gateNEON, adamAsm: adamNEON,
}

// Every arm64 CPU that Go supports has NEON.
func init() { register(neon.path("neon")) }
