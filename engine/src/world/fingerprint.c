/* These hashes are part of the format of checkpoints. */
#include "world/fingerprint.h"

#include "core/digest.h"
#include "model/stitches.h"
#include "world/tables.h"

#define ADD(hash, ...)                                       \
    weft_digest_numbers(hash, (const double[]){__VA_ARGS__}, \
                        sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

#define XYZ(array) (array)[0], (array)[1], (array)[2]

static void add_indices(weft_digest *hash, const int32_t *indices, int64_t count) {
    for (int64_t i = 0; indices && i < count; i++) weft_digest_word(hash, (uint32_t)indices[i]);
}

static void add_field(weft_digest *hash, const weft_field *row, const void *self) {
    /* A second component that came later counts only where it differs. */
    const bool is_single =
        row->second && weft_component(row, self, 0) == weft_component(row, self, 1);
    for (int32_t i = 0; i < (is_single ? 1 : weft_component_count(row)); i++) {
        if (row->member.storage == WEFT_STORED_INT64)
            weft_digest_word(hash,
                             ((const uint64_t *)((const char *)self + row->member.offset))[i]);
        else
            ADD(hash, weft_component(row, self, i));
    }
}

/* The first row that starts at this offset or later, or NULL. */
static const weft_field *row_from(const weft_table *table, size_t offset) {
    const weft_field *first = NULL;
    for (const weft_field *row = table->rows; row < table->rows + table->count; row++)
        if (row->member.offset >= offset && (!first || row->member.offset < first->member.offset))
            first = row;
    return first;
}

/* Past the start of what was a struct's last member. */
#define AFTER(type, member) (offsetof(type, member) + 1)

/* The fields that a struct has gained since it ended at `old_end`, in release 0.1.0. Each joins
 * with its key, and only where it matters and is not at its default, so older checkpoints still
 * match. */
static void add_later_fields(weft_digest *hash, const weft_table *table, const void *self,
                             size_t old_end) {
    if (weft_is_switched_off(table, self)) return;
    for (const weft_field *row = row_from(table, old_end); row;
         row = row_from(table, row->member.offset + 1)) {
        if (!weft_field_counts(table, row, self) || weft_same_field(row, self, table->defaults))
            continue;
        for (const char *letter = row->key; *letter; letter++)
            weft_digest_word(hash, (uint8_t)*letter);
        add_field(hash, row, self);
    }
}

/* Every field, in the order of the struct, unless it is switched off. */
static void add_struct(weft_digest *hash, const weft_table *table, const void *self,
                       size_t old_end) {
    if (weft_is_switched_off(table, self)) return;
    for (const weft_field *row = row_from(table, 0); row;
         row = row_from(table, row->member.offset + 1))
        if (row->member.offset < old_end && !(row->traits & WEFT_SWITCH))
            add_field(hash, row, self);
    add_later_fields(hash, table, self, old_end);
}

static void add_surrounding(weft_digest *hash, const weft_model *model, int32_t which,
                            size_t old_end) {
    const weft_surrounding *surrounding = &weft_surroundings[which];
    add_struct(hash, surrounding->table, (const char *)model + surrounding->offset, old_end);
}

static void add_mesh(weft_digest *hash, const weft_mesh *mesh) {
    const int64_t corners = weft_count_corners(mesh);
    ADD(hash, mesh->vertex_count, mesh->face_count);
    add_struct(hash, &weft_mesh_table, mesh, AFTER(weft_mesh, stitches));
    weft_digest_numbers(hash, mesh->positions, 3 * (size_t)mesh->vertex_count);
    weft_digest_numbers(hash, mesh->start, 3 * (size_t)mesh->vertex_count);
    weft_digest_numbers(hash, mesh->uvs, 2 * (size_t)mesh->uv_count);
    add_indices(hash, mesh->face_sizes, mesh->face_count);
    add_indices(hash, mesh->face_fabrics, mesh->face_count);
    add_indices(hash, mesh->corners, corners);
    add_indices(hash, mesh->corner_uvs, corners);
}

static void add_motion(weft_digest *hash, const weft_motion *m) {
    ADD(hash, m->kind);
    if (m->kind == WEFT_MOTION_VELOCITY) ADD(hash, XYZ(m->velocity));
    if (m->kind == WEFT_MOTION_SINE) ADD(hash, XYZ(m->amplitude), m->period);
    if (m->kind == WEFT_MOTION_SPIN) ADD(hash, XYZ(m->center), XYZ(m->axis), m->rate);
    for (int32_t i = 0; m->kind == WEFT_MOTION_KEYS && i < m->key_count; i++)
        ADD(hash, m->keys[i].time, XYZ(m->keys[i].translate), XYZ(m->keys[i].rotate));
    add_later_fields(hash, &weft_motion_table, m, AFTER(weft_motion, keys));
}

static bool ends_at_point(const weft_model *model, const weft_cloth_record *cloth,
                          const weft_stitch *stitch) {
    const weft_particle_record *particles = model->particles + cloth->view.first_particle;
    return particles[stitch->vertex].is_sewn_point || particles[stitch->between[0]].is_sewn_point ||
           particles[stitch->between[1]].is_sewn_point;
}

/* Those to vertices of no face, or else the others. */
static void add_stitches(weft_digest *hash, const weft_model *model, const weft_cloth_record *cloth,
                         bool to_points) {
    for (int32_t i = 0; i < cloth->stitch_count; i++) {
        const weft_stitch *stitch = &cloth->stitches[i];
        if (ends_at_point(model, cloth, stitch) == to_points && weft_stitch_holds(model, cloth, i))
            ADD(hash, stitch->vertex, stitch->between[0], stitch->between[1], stitch->along);
    }
}

static void hash_cloths(weft_digest *hash, const weft_model *model) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        ADD(hash, cloth->view.first_particle, cloth->birth);
        add_mesh(hash, &cloth->mesh);
        add_stitches(hash, model, cloth, false);
    }
}

static void add_maps(weft_digest *hash, const weft_cloth_record *cloth) {
    for (int32_t map = 0; map < WEFT_MAP_KINDS; map++)
        for (int32_t i = 0; cloth->maps[map] && i < cloth->view.particle_count; i++)
            if (cloth->maps[map][i] != 1) ADD(hash, map, i, cloth->maps[map][i]);
}

static void hash_materials(weft_digest *hash, const weft_model *model) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        weft_material material = model->cloths[c].material;
        material.self_collision = weft_collides_with_cloth(&material);
        add_struct(hash, &weft_material_table, &material, AFTER(weft_material, thickness));
        for (int32_t i = 0; i < material.fabric_count; i++)
            add_struct(hash, &weft_fabric_table, &material.fabrics[i],
                       AFTER(weft_fabric, strain_limit));
        add_maps(hash, &model->cloths[c]);
    }
}

static void hash_particles(weft_digest *hash, const weft_model *model) {
    add_indices(hash, model->ids, model->particle_count);
    for (int32_t i = 0; i < model->particle_count; i++) {
        const weft_particle_record *p = &model->particles[i];
        ADD(hash, model->dimensions, p->mass, p->elasticity, p->behind_leader, p->home_velocity.x,
            p->home_velocity.y, p->home_velocity.z);
        if (!p->of_cloth) ADD(hash, p->home.x, p->home.y, p->home.z);
    }
}

static void hash_springs(weft_digest *hash, const weft_model *model) {
    for (int32_t i = 0; i < model->spring_count; i++) {
        const weft_spring_record *s = &model->springs[i];
        ADD(hash, s->ends[0], s->ends[1], s->stiffness, s->damping, s->rest);
    }
}

/* Version 1 hashed every sample of a cache, in each save. */
static void add_cache(weft_digest *hash, const weft_collider_source *source, uint32_t version) {
    const weft_point_cache *cache = &source->cache;
    ADD(hash, cache->fps);
    if (version > 1) {
        ADD(hash, cache->sample_count, source->cache_checksum);
        return;
    }
    for (size_t i = 0; i < 3 * (size_t)cache->point_count * cache->sample_count; i++)
        ADD(hash, (double)cache->positions[i]);
}

static void hash_pins(weft_digest *hash, const weft_model *model) {
    for (int32_t i = 0; i < model->particle_count; i++) {
        const weft_particle_record *p = &model->particles[i];
        if (p->fixed) ADD(hash, i, p->drive);
        if (weft_is_soft_pin(p)) ADD(hash, i, p->drive, p->pin_frequency);
    }
    for (int32_t i = 0; i < model->drive_count; i++) {
        ADD(hash, model->drives[i].collider);
        add_motion(hash, &model->drives[i].motion);
        if (model->drives[i].copy.source) add_cache(hash, model->drives[i].copy.source, 2);
    }
}

static void add_colliders(weft_digest *hash, const weft_model *model, uint32_t version) {
    for (int32_t i = 0; i < model->collider_count; i++) {
        const weft_collider_source *source = model->colliders[i].surface.source;
        add_struct(hash, &weft_collider_table, &model->colliders[i].given,
                   AFTER(weft_collider, cache));
        ADD(hash, model->colliders[i].birth);
        add_motion(hash, &model->colliders[i].motion);
        if (source) add_mesh(hash, &source->mesh);
        if (source && source->cache.sample_count > 0) add_cache(hash, source, version);
        if (source && weft_has_rig(source)) weft_digest_word(hash, source->rig.checksum);
    }
}

static void hash_colliders(weft_digest *hash, const weft_model *model) {
    add_colliders(hash, model, 2);
}

/* With them go the surroundings that release 0.1.0 did not have. */
static void hash_fields(weft_digest *hash, const weft_model *model) {
    add_surrounding(hash, model, WEFT_THE_FIELDS, AFTER(weft_fields, pairwise_exponent));
    for (int32_t i = WEFT_THE_CAMERA + 1; i < weft_surrounding_count; i++)
        add_surrounding(hash, model, i, 0);
}

static void hash_wind(weft_digest *hash, const weft_model *model) {
    add_surrounding(hash, model, WEFT_THE_WIND, AFTER(weft_wind, gust_seed));
}

static void hash_walls(weft_digest *hash, const weft_model *model) {
    add_surrounding(hash, model, WEFT_THE_WALLS, AFTER(weft_walls, stray_depth));
}

static void hash_hand(weft_digest *hash, const weft_model *model) {
    add_surrounding(hash, model, WEFT_THE_PROBE, AFTER(weft_probe, damping));
    add_surrounding(hash, model, WEFT_THE_PULL, AFTER(weft_pull, damping));
}

static void hash_springies(weft_digest *hash, const weft_model *model) {
    const weft_springies *s = &model->springies;
    if (!s->enabled) return;
    ADD(hash, s->model, s->collisions, s->has_center, s->center, s->stickiness, s->precision);
    const weft_springies_force forces[] = {s->center_of_mass, s->attraction, s->wall_repulsion};
    for (size_t i = 0; i < WEFT_COUNT_OF(forces); i++)
        ADD(hash, forces[i].enabled, forces[i].strength, forces[i].parameter);
}

static void hash_custom_forces(weft_digest *hash, const weft_model *model) {
    for (int32_t i = 0; i < model->force_count; i++) {
        const weft_force *force = &model->forces[i].force;
        ADD(hash, force->stencil_size);
        add_indices(hash, force->particles, (int64_t)force->element_count * force->stencil_size);
    }
}

static void hash_external_forces(weft_digest *hash, const weft_model *model) {
    weft_digest_numbers(hash, (const double *)model->external_forces,
                        3 * (size_t)model->particle_count);
}

static void hash_forces_of_host(weft_digest *hash, const weft_model *model) {
    hash_custom_forces(hash, model);
    hash_external_forces(hash, model);
}

static void hash_preroll(weft_digest *hash, const weft_model *model) {
    ADD(hash, model->preroll);
}

/* Causes come before their effects: a material changes masses and springs too. */
static const struct {
    const char *name;
    void (*add)(weft_digest *hash, const weft_model *model);
} parts[] = {
    {"the cloths' shapes", hash_cloths},
    {"the materials", hash_materials},
    {"the particles", hash_particles},
    {"the springs", hash_springs},
    {"the pins", hash_pins},
    {"the colliders", hash_colliders},
    {"gravity, viscosity or another field of force", hash_fields},
    {"the wind", hash_wind},
    {"the springies model or forces", hash_springies},
    {"the walls", hash_walls},
    {"the probe or the pull", hash_hand},
    {"the custom forces or the external ones", hash_forces_of_host},
    {"the preroll", hash_preroll},
};

/* Whether the archive has this hash next. */
static bool agrees(weft_archive *archive, uint64_t hash) {
    uint64_t saved = hash;
    weft_archive_uint64(archive, &saved);
    return saved == hash || archive->status != WEFT_OK;
}

static weft_digest digest_of(size_t part, const weft_model *model, uint32_t version) {
    weft_digest hash = {0};
    if (parts[part].add == hash_colliders)
        add_colliders(&hash, model, version);
    else
        parts[part].add(&hash, model);
    /* Version 1 dropped the stitches to pinned points. */
    if (parts[part].add == hash_pins && version > 1)
        for (int32_t c = 0; c < model->cloth_count; c++)
            add_stitches(&hash, model, &model->cloths[c], true);
    return hash;
}

weft_status weft_archive_fingerprint(weft_archive *archive, const weft_model *model,
                                     weft_error *error) {
    if (!weft_archive_section(archive, "SCEN", true)) return WEFT_OK;
    int32_t count = model->particle_count;
    weft_archive_int32(archive, &count, 0, INT32_MAX);
    if (archive->status == WEFT_OK && count != model->particle_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the checkpoint is of another scene: it has %d particles, and this one %d",
                         count, model->particle_count);
    weft_digest own[WEFT_COUNT_OF(parts)];
    bool matches[WEFT_COUNT_OF(parts)];
    for (size_t i = 0; i < WEFT_COUNT_OF(parts); i++) {
        own[i] = digest_of(i, model, archive->version);
        /* Version 1 also counted the drives that had lost all their pins. */
        const bool unknown =
            parts[i].add == hash_pins && archive->version == 1 && model->has_lost_drives;
        matches[i] = agrees(archive, own[i].hash) || unknown;
    }
    /* Another platform's sines differ in their last bits, and so does all that follows from them.
     */
    const bool has_sums = weft_archive_section(archive, "NEAR", false);
    for (size_t i = 0; i < WEFT_COUNT_OF(parts); i++) {
        weft_digest saved = own[i];
        if (has_sums) {
            weft_archive_uint64(archive, &saved.structure);
            weft_archive_doubles(archive, &saved.sum, 1);
        }
        if (!matches[i] && !(has_sums && weft_digest_is_near(&own[i], &saved)))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "the checkpoint is of another scene, which differs in %s",
                             parts[i].name);
    }
    return WEFT_OK;
}

static uint64_t hash_of_method(const weft_world *world) {
    const weft_butcher *t = &world->tableau;
    weft_digest hash = {0};
    ADD(&hash, world->settings.integrator);
    for (int32_t i = 0; world->settings.integrator == WEFT_TABLEAU && i < t->stages; i++) {
        weft_digest_numbers(&hash, t->a[i], t->stages);
        ADD(&hash, t->b[i], t->c[i], t->has_error, t->error[i]);
    }
    return hash.hash;
}

bool weft_archive_stepping(weft_archive *archive, const weft_world *world, const char **change) {
    const weft_settings *s = &world->settings;
    const struct {
        const char *name;
        double value;
    } settings[] = {{"adaptive", s->adaptive},   {"solver", s->solver}, {"dt", s->dt},
                    {"tolerance", s->tolerance}, {"rtol", s->rtol},     {"newton", s->newton}};
    weft_archive_section(archive, "METH", true);
    *change = agrees(archive, hash_of_method(world)) ? NULL : "integrator";
    for (size_t i = 0; !*change && i < WEFT_COUNT_OF(settings); i++) {
        double saved = settings[i].value;
        weft_archive_doubles(archive, &saved, 1);
        if (saved != settings[i].value) *change = settings[i].name;
    }
    return !*change;
}
