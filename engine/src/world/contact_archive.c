/* The contact cache, as sections of a checkpoint. */
#include "world/state_archive.h"

enum { CONTACT_BYTES = 106, MARK_BYTES = 37, SORTING_BYTES = 25 };

void weft_archive_solid_contacts(weft_archive *archive, weft_solid_contacts *contacts,
                                 int32_t colliders) {
    weft_archive_int32(archive, &contacts->count, 0, WEFT_MAX_SOLID_CONTACTS);
    for (int32_t i = 0; i < contacts->count; i++) {
        weft_solid_contact *contact = &contacts->with[i];
        weft_archive_int32(archive, &contact->collider, 0, colliders - 1);
        weft_archive_vector(archive, &contact->anchor);
        weft_archive_doubles(archive, &contact->load, 1);
        weft_archive_doubles(archive, &contact->allowance, 1);
        weft_archive_doubles(archive, &contact->depth, 1);
    }
}

typedef enum primitive_kind { VERTEX, EDGE, TRIANGLE } primitive_kind;

static int32_t count_primitives(const weft_model *model, weft_primitive of, primitive_kind kind) {
    if (of.owner_kind == WEFT_OWNER_PARTICLE)
        return kind == VERTEX && of.owner < model->particle_count ? 1 : 0;
    if (of.owner_kind == WEFT_OWNER_CLOTH) {
        if (of.owner >= model->cloth_count) return 0;
        const weft_cloth_record *cloth = &model->cloths[of.owner];
        return (int32_t[]){cloth->view.particle_count, cloth->edges.count,
                           cloth->view.triangle_count}[kind];
    }
    if (of.owner >= model->collider_count) return 0;
    const weft_surface_start parts = weft_count_collider_parts(&model->colliders[of.owner]);
    return (int32_t[]){parts.point, parts.edge, parts.triangle > 0 ? parts.triangle : 1}[kind];
}

static void archive_primitive(weft_archive *archive, weft_primitive *primitive,
                              const weft_model *model, primitive_kind kind) {
    int32_t owner_kind = (int32_t)primitive->owner_kind;
    weft_archive_int32(archive, &owner_kind, WEFT_OWNER_CLOTH, WEFT_OWNER_PARTICLE);
    if (archive->reading) primitive->owner_kind = (weft_owner_kind)owner_kind;
    weft_archive_int32(archive, &primitive->owner, 0, INT32_MAX);
    weft_archive_int32(archive, &primitive->number, 0,
                       count_primitives(model, *primitive, kind) - 1);
}

static void archive_pairs(weft_archive *archive, weft_contact_cache *contacts,
                          const weft_model *model) {
    if (!weft_archive_section(archive, "PAIR", true)) return;
    weft_archive_count(archive, &contacts->count, CONTACT_BYTES);
    weft_archive_count(archive, &contacts->mark_count, MARK_BYTES);
    if (!weft_archive_allocated(
            archive, weft_reserve_contact_cache(contacts, contacts->count, contacts->mark_count)))
        return;
    for (size_t i = 0; i < contacts->count; i++) {
        weft_cached_contact *contact = &contacts->items[i];
        weft_archive_flag(archive, &contact->of_edges);
        archive_primitive(archive, &contact->sides[0], model, contact->of_edges ? EDGE : VERTEX);
        archive_primitive(archive, &contact->sides[1], model, contact->of_edges ? EDGE : TRIANGLE);
        weft_archive_bytes(archive, &contact->bearers, 1);
        weft_archive_doubles(archive, &contact->pressure, 1);
        weft_archive_require(archive, !(contact->pressure < 0));
        weft_archive_vector(archive, &contact->normal);
        weft_archive_vector(archive, &contact->slip);
        weft_archive_vector(archive, &contact->place);
    }
    for (size_t i = 0; i < contacts->mark_count; i++) {
        archive_primitive(archive, &contacts->marks[i].vertex, model, VERTEX);
        weft_archive_flag(archive, &contacts->marks[i].tangled);
        weft_archive_vector(archive, &contacts->marks[i].dent);
    }
}

static void archive_sortings(weft_archive *archive, weft_contact_cache *contacts,
                             const weft_model *model) {
    if (archive->reading) contacts->sorting_count = 0;
    if (contacts->sorting_count == 0 && !archive->reading) return;
    if (!weft_archive_section(archive, "LAYR", false)) return;
    size_t count = contacts->sorting_count;
    weft_archive_count(archive, &count, SORTING_BYTES);
    if (!weft_archive_allocated(archive, weft_reserve_sortings(contacts, count))) return;
    contacts->sorting_count = count;
    for (size_t i = 0; i < count; i++) {
        weft_sorting *sorting = &contacts->sortings[i];
        weft_archive_int32(archive, &sorting->outer, 0, model->cloth_count - 1);
        weft_archive_int32(archive, &sorting->inner, 0, model->cloth_count - 1);
        weft_archive_flag(archive, &sorting->is_over);
        weft_archive_doubles(archive, &sorting->least_depth, 1);
        weft_archive_doubles(archive, &sorting->since, 1);
        weft_archive_require(archive, sorting->least_depth >= 0 && isfinite(sorting->since));
    }
}

void weft_archive_contacts(weft_archive *archive, weft_contact_cache *contacts,
                           const weft_model *model) {
    archive_pairs(archive, contacts, model);
    archive_sortings(archive, contacts, model);
}
