//go:build !purego

#include "textflag.h"

// func minimaAVX2(minima *[16]int32, values *float32, n int)
// n is a positive multiple of 16.
TEXT ·minimaAVX2(SB), NOSPLIT, $0-24
	MOVQ    minima+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1

loop:
	VPMINSD (SI), Y0, Y0
	VPMINSD 32(SI), Y1, Y1
	ADDQ    $64, SI
	SUBQ    $16, CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

// func approachAVX2(reach, cores *int32, distances *float32, n int, core int32, least, places *[8]int32)
// n is a positive multiple of 8. For each lane it gives the least reach, and
// the start of the first block of 8 that has it.
TEXT ·approachAVX2(SB), NOSPLIT, $0-56
	MOVQ         reach+0(FP), DI
	MOVQ         cores+8(FP), SI
	MOVQ         distances+16(FP), DX
	MOVQ         n+24(FP), CX
	MOVL         core+32(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPCMPEQD     Y1, Y1, Y1
	VPSRLD       $31, Y1, Y4
	VPSLLD       $3, Y4, Y4 // 8 in every lane
	VPSRLD       $1, Y1, Y1 // least, from the largest int32
	VPXOR        Y2, Y2, Y2 // places
	VPXOR        Y3, Y3, Y3 // the block's start
	XORQ         AX, AX

loop:
	VPMAXSD   (DX)(AX*4), Y0, Y5
	VPMAXSD   (SI)(AX*4), Y5, Y5
	VPMINSD   (DI)(AX*4), Y5, Y5
	VMOVDQU   Y5, (DI)(AX*4)
	VPCMPGTD  Y5, Y1, Y6
	VPMINSD   Y5, Y1, Y1
	VPBLENDVB Y6, Y3, Y2, Y2
	VPADDD    Y4, Y3, Y3
	ADDQ      $8, AX
	CMPQ      AX, CX
	JLT       loop
	MOVQ      least+40(FP), DI
	MOVQ      places+48(FP), SI
	VMOVDQU   Y1, (DI)
	VMOVDQU   Y2, (SI)
	VZEROUPPER
	RET
