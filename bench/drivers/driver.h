/* A driver is a program that runs one trial on one engine and prints the outcome.
 *
 * Every engine is given the same scene, built in a Weft world, and its positions are copied back
 * there to be judged by the same code. Only its stepping is timed. */
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include "harness/trial.h"
#include "scenes/network.h"

/* An engine other than Weft. */
typedef struct bench_peer {
    void *(*create)(const bench_network *sheet, const double gravity[3], const bench_trial *trial);
    void (*advance)(void *cloth, double seconds);
    void (*read_positions)(const void *cloth, double (*positions)[3]);
    void (*destroy)(void *cloth);
} bench_peer;

/* The whole of a driver's main. With a NULL peer, Weft steps the world itself. */
int run_driver(int argc, char *argv[], const bench_peer *peer);

#endif
