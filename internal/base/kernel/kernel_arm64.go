//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// neon leaves sift to its portable twin: NEON cannot compress a vector.
var neon = isa{
	lanes:     4,
	widths:    []width{{4, gemmsNEON[0], spmmsNEON[0], dotsNEON, softmaxNEON}},
	gemms:     gemmsNEON[1:],
	spmms:     spmmsNEON[1:],
	scatters:  scattersNEON,
	agreeAsm:  agreeNEON,
	randomAsm: randomNEON, dropAsm: dropNEON, gateAsm: gateNEON, adamAsm: adamNEON, geluAsm: geluNEON,
}

// Every arm64 CPU that Go supports has NEON.
func init() {
	p := neon.path("neon")
	if cpu.ARM64.HasASIMDDP {
		p.linear = func(l *Linear, dst Mat, x *Levels) { l.byPanels(linearNEON, panelOutputs, dst, x) }
	}
	register(p)
}
