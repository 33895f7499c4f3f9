// A system call with this first argument starts or ends what runner/counter.c counts.
#ifndef ROSEHIP_BENCH_MARK_H
#define ROSEHIP_BENCH_MARK_H

#define COUNTING_MARK 0x526f736568697021L

#endif
