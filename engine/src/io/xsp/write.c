/* The records come in the original's own order, with no blank line or comment, after which its
 * parser can lose one. */
#include "io/xsp/write.h"

#include "core/memory.h"
#include "io/xsp/settings.h"

typedef struct xsp_writer {
    gzFile file;
    const weft_world *world;
    bool renumbers;
    weft_xsp_values values;
} xsp_writer;

static int32_t place_in_file(const weft_world *world, int32_t id) {
    return weft_world_find_particle(world, id) + 1;
}

bool weft_xsp_renumbers(const weft_world *world) {
    weft_springies springies = WEFT_SPRINGIES_INIT;
    weft_world_get_springies(world, &springies);
    return springies.enabled && springies.has_center &&
           springies.center != place_in_file(world, springies.center);
}

static int32_t saved_id(const xsp_writer *writer, int32_t id) {
    return writer->renumbers ? place_in_file(writer->world, id) : id;
}

static void write_record(const xsp_writer *writer, const char *keyword) {
    char line[WEFT_XSP_LONGEST_RECORD];
    weft_xsp_format_record(keyword, &writer->values, line);
    gzprintf(writer->file, "%s\n", line);
}

static void write_forces(xsp_writer *writer) {
    weft_xsp_values *values = &writer->values;
    const weft_springies_force collisions = {.enabled = values->springies.collisions};
    for (int32_t number = 0; number <= WEFT_XSP_COLLISION_FORCE; number++) {
        const weft_springies_force *force = weft_xsp_force(&values->springies, number);
        values->force_number = number;
        values->force = force ? *force : collisions;
        write_record(writer, "frce");
    }
}

static void write_settings(xsp_writer *writer) {
    static const char *const before[] = {"cmas", "elas", "kspr", "kdmp", "fixm", "shws", "cent"};
    static const char *const after[] = {"visc", "stck", "step", "prec", "adpt", "gsnp", "wall"};
    const weft_springies *springies = &writer->values.springies;
    if (springies->has_center) writer->values.center = saved_id(writer, springies->center);
    for (size_t i = 0; i < WEFT_COUNT_OF(before); i++) write_record(writer, before[i]);
    write_forces(writer);
    for (size_t i = 0; i < WEFT_COUNT_OF(after); i++) write_record(writer, after[i]);
}

static void write_masses(xsp_writer *writer) {
    const int32_t *ids = weft_world_particle_ids(writer->world);
    weft_particle *particle = &writer->values.mass;
    for (int32_t i = 0; i < weft_world_particle_count(writer->world); i++) {
        weft_world_get_particle(writer->world, ids[i], particle, NULL);
        particle->id = saved_id(writer, ids[i]);
        if (particle->fixed) particle->mass = -particle->mass;
        write_record(writer, "mass");
    }
}

static void write_springs(xsp_writer *writer) {
    weft_spring *spring = &writer->values.spring;
    for (int32_t i = 0; i < weft_world_spring_count(writer->world); i++) {
        weft_world_get_spring(writer->world, i, spring, NULL);
        writer->values.spring_id = i + 1;
        for (int32_t end = 0; end < 2; end++)
            spring->between[end] = saved_id(writer, spring->between[end]);
        write_record(writer, "spng");
    }
}

void weft_xsp_write(gzFile file, weft_world *world) {
    xsp_writer writer = {file, world, weft_xsp_renumbers(world), weft_xsp_settings_of(world)};
    gzputs(file, "#1.0 *** XSpringies data file\n");
    write_settings(&writer);
    write_masses(&writer);
    write_springs(&writer);
}
