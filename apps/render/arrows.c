#include "render/arrows.h"

#include <stdlib.h>

bool arrows_resize(arrow_list *arrows, int32_t count) {
    if (count > arrows->capacity) {
        render_arrow *grown = reallocarray(arrows->items, 2 * (size_t)count, sizeof *grown);
        if (!grown) return false;
        arrows->items = grown;
        arrows->capacity = 2 * count;
    }
    arrows->count = count;
    return true;
}

static bool add(arrow_list *arrows, render_arrow arrow) {
    if (!(vec3_length(arrow.force) > 0)) return true;
    if (!arrows_resize(arrows, arrows->count + 1)) return false;
    arrows->items[arrows->count - 1] = arrow;
    return true;
}

static bool add_pins(arrow_list *arrows, const weft_world *world) {
    const size_t count = weft_world_particle_count(world);
    double *forces = calloc(3 * count + 1, sizeof *forces);
    bool added = forces != NULL;
    if (added && weft_world_pin_forces(world, forces, NULL) == WEFT_OK)
        for (size_t i = 0; added && i < count; i++)
            added = add(arrows, (render_arrow){vec3_load(weft_world_positions(world) + 3 * i),
                                               vec3_load(forces + 3 * i), false});
    free(forces);
    return added;
}

/* N, or 0 for a contact with something else. */
static double load_on(int32_t collider, const weft_contact_info *contact) {
    const bool is_own =
        contact->owner_kinds[1] == WEFT_OWNER_COLLIDER && contact->owners[1] == collider;
    return is_own ? vec3_length(vec3_load(contact->force)) : 0;
}

/* The middle of the loads lies inside a round collider, so the arrow then backs out to the
 * outermost contact. A collider that has none only holds pins, and is pulled at its centre. */
static void place_among(render_arrow *arrow, const weft_contact_info *contacts, int32_t count,
                        int32_t collider) {
    const vec3 back = vec3_scale(-1, vec3_unit(arrow->force));
    vec3 sum = {0};
    double loads = 0, outermost = -INFINITY;
    for (const weft_contact_info *contact = contacts; contact < contacts + count; contact++) {
        const double load = load_on(collider, contact);
        if (load == 0) continue;
        sum = vec3_add_scaled(sum, load, vec3_load(contact->point));
        loads += load;
        outermost = fmax(outermost, vec3_dot(back, vec3_load(contact->point)));
    }
    arrow->pushes = loads > 0;
    if (!arrow->pushes) return;
    const vec3 middle = vec3_scale(1 / loads, sum);
    arrow->place = vec3_add_scaled(middle, outermost - vec3_dot(back, middle), back);
}

static bool add_colliders(arrow_list *arrows, const weft_world *world) {
    if (weft_world_collider_count(world) == 0) return true;
    int32_t count = weft_world_contact_points(world, NULL, 0);
    weft_contact_info *contacts = calloc(count + (size_t)1, sizeof *contacts);
    if (!contacts) return false;
    contacts->size = sizeof *contacts;
    weft_world_get_contacts(world, contacts, count, &count, NULL);
    bool added = true;
    for (int32_t c = 0; added && c < weft_world_collider_count(world); c++) {
        double force[3], center[3];
        if (weft_world_collider_force(world, c, force, NULL, NULL) != WEFT_OK) break;
        weft_world_collider_center(world, c, center, NULL);
        render_arrow arrow = {vec3_load(center), vec3_load(force), false};
        if (vec3_length(arrow.force) > 0) place_among(&arrow, contacts, count, c);
        added = add(arrows, arrow);
    }
    free(contacts);
    return added;
}

bool arrows_capture(arrow_list *arrows, const weft_world *world) {
    arrows->count = 0;
    return add_pins(arrows, world) && add_colliders(arrows, world);
}

void arrows_release(arrow_list *arrows) {
    free(arrows->items);
    *arrows = (arrow_list){0};
}
