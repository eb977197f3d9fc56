//go:build !purego

package kernel

import (
	"bytes"
	"crypto/subtle"
	"unsafe"
)

var signBits = bytes.Repeat([]byte{0x80}, 4096)

// unsigned adds 128 to each level, since amd64 multiplies unsigned bytes by signed ones.
func (x *Levels) unsigned() {
	for all := unsafe.Slice((*byte)(unsafe.Pointer(&x.values[0])), len(x.values)); len(all) > 0; {
		all = all[subtle.XORBytes(all, all, signBits):]
	}
}

func linearAVX2(l *Linear, dst Mat, x *Levels) {
	x.unsigned()
	l.byPanels(linearAVX2x16, panelOutputs, dst, x)
}

func linearVNNI(l *Linear, dst Mat, x *Levels) {
	x.unsigned()
	l.byPanels(linearAVX512x64, LinearStep, dst, x)
}

func longestHalfAVX2(x []float32) float32 { return longestHalfAVX2x8(&x[0], len(x)) }
