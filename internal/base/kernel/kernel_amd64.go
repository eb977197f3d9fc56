//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var avx2 = isa{
	lanes: 8,
	widths: []width{
		{4, gemmAVX2x4, spmmAVX2x4, dotsAVX2x4, softmaxAVX2x4},
		{8, gemmAVX2x8, spmmAVX2x8, dotsAVX2x8, softmaxAVX2x8},
	},
	gemms:    []gemmFunc{gemmAVX2x16},
	spmms:    []spmmFunc{spmmAVX2x16, spmmAVX2x24, spmmAVX2x32, spmmAVX2x40, spmmAVX2x48, spmmAVX2x56, spmmAVX2x64},
	scatters: []scatterFunc{scatterAVX2x8, scatterAVX2x16, scatterAVX2x24, scatterAVX2x32},
	siftAsm:  siftAVX2x8, agreeAsm: agreeAVX2x8,
	randomAsm: randomAVX2x8, dropAsm: dropAVX2x8, gateAsm: gateAVX2x8, adamAsm: adamAVX2x8, geluAsm: geluAVX2x8,
}

var avx512 = isa{
	lanes: 16,
	widths: []width{
		{4, gemmAVX512x4, spmmAVX512x4, dotsAVX512x4, softmaxAVX512x4},
		{8, gemmAVX512x8, spmmAVX512x8, dotsAVX512x8, softmaxAVX512x8},
		{16, gemmAVX512x16, spmmAVX512x16, dotsAVX512x16, softmaxAVX512x16},
	},
	gemms:    []gemmFunc{gemmAVX512x32, gemmAVX512x48, gemmAVX512x64},
	spmms:    []spmmFunc{spmmAVX512x32, spmmAVX512x48, spmmAVX512x64, spmmAVX512x80, spmmAVX512x96, spmmAVX512x112, spmmAVX512x128},
	scatters: []scatterFunc{scatterAVX512x16, scatterAVX512x32, scatterAVX512x48, scatterAVX512x64},
	siftAsm:  siftAVX512x16, agreeAsm: agreeAVX512x16,
	randomAsm: randomAVX512x16, dropAsm: dropAVX512x16, gateAsm: gateAVX512x16, adamAsm: adamAVX512x16, geluAsm: geluAVX512x16,
}

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	p := avx2.path("avx2")
	p.linear, p.longestHalf = linearAVX2, longestHalfAVX2
	register(p)
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2 {
		p = avx512.path("avx512")
		p.linear, p.longestHalf = linearAVX2, longestHalfAVX2
		if cpu.X86.HasAVX512VNNI {
			p.linear = linearVNNI
		}
		register(p)
	}
}
