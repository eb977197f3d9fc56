//go:build !purego

#include "textflag.h"

// KEEP leaves the lesser of a rank and the incoming values in the rank, and passes the greater on.
#define KEEP(rank, in, out) VPMAXSD in, rank, out; VPMINSD in, rank, rank

// func leastAVX2(least *[8][8]int32, values *float32, rows, stride int)
// It gives the 8 least of each of 8 columns, in order. rows is positive.
TEXT ·leastAVX2(SB), NOSPLIT, $0-32
	MOVQ     least+0(FP), DI
	MOVQ     values+8(FP), SI
	MOVQ     rows+16(FP), CX
	MOVQ     stride+24(FP), DX
	VPCMPEQD Y0, Y0, Y0
	VPSRLD   $1, Y0, Y0 // the largest int32
	VMOVDQA  Y0, Y1
	VMOVDQA  Y0, Y2
	VMOVDQA  Y0, Y3
	VMOVDQA  Y0, Y4
	VMOVDQA  Y0, Y5
	VMOVDQA  Y0, Y6
	VMOVDQA  Y0, Y7

loop:
	VMOVDQU (SI), Y8
	KEEP(Y0, Y8, Y9)
	KEEP(Y1, Y9, Y8)
	KEEP(Y2, Y8, Y9)
	KEEP(Y3, Y9, Y8)
	KEEP(Y4, Y8, Y9)
	KEEP(Y5, Y9, Y8)
	KEEP(Y6, Y8, Y9)
	KEEP(Y7, Y9, Y8)
	LEAQ    (SI)(DX*4), SI
	DECQ    CX
	JNZ     loop
	VMOVDQU Y0, 0(DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VMOVDQU Y6, 192(DI)
	VMOVDQU Y7, 224(DI)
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
