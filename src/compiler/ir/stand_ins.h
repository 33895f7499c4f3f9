/* A stand-in is a function that computes what one instruction of a program's inline PTX does. The
 * CPU runs its body. The NVIDIA back end puts the instruction back, where the chip has it.
 *
 * It takes the instruction's source registers as integers, and then the carry as an i1 if it reads
 * that. It returns the result, or a struct of the result and the carry if it writes that. */
#ifndef ROSEHIP_COMPILER_IR_STAND_INS_H
#define ROSEHIP_COMPILER_IR_STAND_INS_H

/* The instruction. It names the results and then the parameters as $0, $1, ... */
#define STAND_IN_TEXT "rosehip-ptx"
/* The first chip that has it, such as "80". */
#define STAND_IN_CHIP "rosehip-ptx-chip"

#endif
