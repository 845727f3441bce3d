/* The `wind` key. A scene without it has no air. */
#include "io/scene/sections.h"
#include "io/scene/values.h"
#include "weft/environment.h"

static const double default_gust_strength = 0.3;

static weft_status read_seed(const weft_scene_reader *reader, const weft_node *node, void *target) {
    int32_t seed = 0;
    WEFT_TRY(weft_read_integer(reader, node, &seed));
    *(uint64_t *)target = (uint64_t)seed;
    return WEFT_OK;
}

static const weft_key gust_keys[] = {
    {"strength", weft_read_real, offsetof(weft_wind, gust_strength), false},
    {"period", weft_read_real, offsetof(weft_wind, gust_period), false},
    {"seed", read_seed, offsetof(weft_wind, gust_seed), false},
    {0},
};

static weft_status read_gusts(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    weft_wind *wind = target;
    wind->gust_strength = default_gust_strength;
    return weft_read_map(reader, node, gust_keys, wind);
}

static const weft_key wind_keys[] = {
    {"velocity", weft_read_vector, offsetof(weft_wind, velocity), false},
    {"normal", weft_read_real, offsetof(weft_wind, normal), false},
    {"tangential", weft_read_real, offsetof(weft_wind, tangential), false},
    {.name = "gusts", .read = read_gusts},
    {0},
};

weft_status weft_read_wind(const weft_scene_reader *reader, const weft_node *node, void *target) {
    (void)target;
    weft_wind wind = WEFT_WIND_INIT;
    wind.enabled = true;
    WEFT_TRY(weft_read_map(reader, node, wind_keys, &wind));
    return weft_blame(reader, node, weft_world_set_wind(reader->world, &wind, reader->error));
}
