//go:build !purego

#include "textflag.h"

// func addRowsAVX2(dst, src *float32, terms *term, count, length int)
TEXT ·addRowsAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ terms+16(FP), BX
	MOVQ count+24(FP), CX
	MOVQ length+32(FP), DX

term:
	MOVL         (BX), R8
	MOVL         4(BX), R9
	VBROADCASTSS 8(BX), Y0
	LEAQ         (SI)(R8*4), R8
	LEAQ         (DI)(R9*4), R9
	XORQ         AX, AX

vector:
	VMOVUPS     (R9)(AX*4), Y1
	VFMADD231PS (R8)(AX*4), Y0, Y1
	VMOVUPS     Y1, (R9)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, DX
	JLT         vector

	ADDQ $12, BX
	DECQ CX
	JNZ  term
	VZEROUPPER
	RET

// func rankRowsAVX2(top *uint32, rows *float32, topLen, rowsLen, stride int, mask uint32)
TEXT ·rankRowsAVX2(SB), NOSPLIT, $0-44
	MOVQ         top+0(FP), DI
	MOVQ         rows+8(FP), SI
	MOVQ         topLen+16(FP), R8
	MOVQ         rowsLen+24(FP), R9
	MOVQ         stride+32(FP), DX
	MOVL         mask+40(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPXOR        Y1, Y1, Y1         // the row's number
	VPCMPEQD     Y2, Y2, Y2         // -1
	LEAQ         (SI)(R9*4), R9

row:
	XORQ AX, AX

vector:
	VPANDN (SI), Y0, Y3
	VPOR   Y1, Y3, Y3
	MOVQ   AX, BX

place:
	VMOVDQU (DI)(BX*4), Y4
	VPMAXUD Y3, Y4, Y5
	VPMINUD Y3, Y4, Y3
	VMOVDQU Y5, (DI)(BX*4)
	ADDQ    DX, BX
	CMPQ    BX, R8
	JLT     place

	ADDQ $32, SI
	ADDQ $8, AX
	CMPQ AX, DX
	JLT  vector

	VPSUBD Y2, Y1, Y1
	CMPQ   SI, R9
	JCS    row
	VZEROUPPER
	RET
