/* Presents a C++ class to the driver as a peer. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "weft/weft.h"

#include <cstdio>

extern "C" {
#include "drivers/driver.h"
}

template <typename Cloth> int run_peer_driver(int argc, char *argv[]) {
    const bench_peer adapter = {
        [](const bench_network *sheet, const double gravity[3],
           const bench_trial *trial) -> void * { return new Cloth(*sheet, gravity, *trial); },
        [](void *cloth, double seconds) { static_cast<Cloth *>(cloth)->advance(float(seconds)); },
        [](const void *cloth, double(*positions)[3]) {
            static_cast<const Cloth *>(cloth)->read_positions(positions);
        },
        [](void *cloth) { delete static_cast<Cloth *>(cloth); },
    };
    return run_driver(argc, argv, &adapter);
}

#endif
