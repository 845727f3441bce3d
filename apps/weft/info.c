/* weft info: describes a scene, a mesh or the program itself. */
#include "info.h"
#include "command.h"
#include "summary.h"
#include "weft/weft.h"

#include <inttypes.h>
#include <math.h>

void print_label(const char *label) {
    printf("  %-12s", label);
}

static void print_vector(const weft_world *world, const double vector[3]) {
    const bool flat = weft_world_dimensions(world) == 2;
    printf("(%g, %g", vector[0], vector[1]);
    if (!flat) printf(", %g", vector[2]);
    putchar(')');
}

static void print_particles(const weft_world *world) {
    const int32_t count = weft_world_particle_count(world);
    const int32_t *ids = weft_world_particle_ids(world);
    int32_t fixed = 0, soft = 0;
    double mass = 0;
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int32_t i = 0; i < count; i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        weft_world_get_particle(world, ids[i], &particle, NULL);
        fixed += particle.fixed;
        if (weft_world_is_soft_pin(world, ids[i])) soft++;
        mass += particle.mass;
        for (int32_t axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], particle.position[axis]);
            high[axis] = fmax(high[axis], particle.position[axis]);
        }
    }
    print_label("particles");
    printf("%d, with %d fixed and a mass of %g in all\n", count, fixed, mass);
    if (soft > 0) {
        print_label("soft pins");
        printf("%d\n", soft);
    }
    if (count == 0) return;
    print_label("bounds");
    print_vector(world, low);
    fputs(" to ", stdout);
    print_vector(world, high);
    putchar('\n');
}

static void print_springs_and_cloths(const weft_world *world) {
    print_label("springs");
    printf("%d\n", weft_world_spring_count(world));
    for (int32_t i = 0; i < weft_world_cloth_count(world); i++) {
        weft_cloth cloth = WEFT_CLOTH_INIT;
        weft_world_get_cloth(world, i, &cloth, NULL);
        print_label("cloth");
        printf("particles %d to %d, %d springs, %d triangles", cloth.first_particle,
               cloth.first_particle + cloth.particle_count - 1, cloth.spring_count,
               cloth.triangle_count);
        weft_material material = WEFT_MATERIAL_INIT;
        weft_world_get_material(world, i, &material, NULL);
        if (material.inextensible > 0)
            printf(", inextensible to %g%%", 100 * material.inextensible);
        putchar('\n');
        print_material(&material);
    }
}

static void print_fields_and_walls(const weft_world *world) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    print_label("gravity");
    print_vector(world, fields.gravity);
    putchar('\n');
    print_label("viscosity");
    printf("%g\n", fields.viscosity);
    if (fields.pairwise_strength != 0) {
        print_label("pairwise");
        printf("strength %g, exponent %g\n", fields.pairwise_strength, fields.pairwise_exponent);
    }

    weft_walls walls = WEFT_WALLS_INIT;
    weft_world_get_walls(world, &walls);
    if (!walls.top && !walls.left && !walls.right && !walls.bottom) return;
    print_label("walls");
    printf("%g by %g:%s%s%s%s\n", walls.extent[0], walls.extent[1], walls.top ? " top" : "",
           walls.left ? " left" : "", walls.right ? " right" : "", walls.bottom ? " bottom" : "");
}

static void print_wind(const weft_world *world) {
    weft_wind wind = WEFT_WIND_INIT;
    weft_world_get_wind(world, &wind);
    if (!wind.enabled) return;
    print_label("wind");
    print_vector(world, wind.velocity);
    printf(", normal %g, tangential %g", wind.normal, wind.tangential);
    if (wind.gust_strength > 0)
        printf(", gusts of %g%% every %g s", 100 * wind.gust_strength, wind.gust_period);
    putchar('\n');
}

static void print_shape(const weft_world *world, const weft_collider *collider) {
    if (collider->shape == WEFT_SHAPE_MESH) {
        printf("mesh of %d vertices and %d faces", collider->mesh->vertex_count,
               collider->mesh->face_count);
        if (collider->cache)
            printf(", cache of %d samples at %g a second", collider->cache->sample_count,
                   collider->cache->fps);
        if (collider->rig)
            printf(", rig of %d joint%s", collider->rig->joint_count,
                   plural(collider->rig->joint_count));
        if (collider->loop) fputs(", looping", stdout);
        return;
    }
    const struct {
        const char *start, *relation;
        const double *vector;
        bool round;
    } shapes[] =
        {
            [WEFT_SHAPE_PLANE] = {"plane through ", " with normal ", collider->normal, false},
            [WEFT_SHAPE_SPHERE] = {"sphere at ", "", NULL, true},
            [WEFT_SHAPE_BOX] = {"box at ", " of size ", collider->extent, false},
            [WEFT_SHAPE_CAPSULE] = {"capsule from ", " to ", collider->end, true},
        },
      *shape = &shapes[collider->shape];
    fputs(shape->start, stdout);
    print_vector(world, collider->point);
    fputs(shape->relation, stdout);
    if (shape->vector) print_vector(world, shape->vector);
    if (shape->round) printf(" with radius %g", collider->radius);
}

static void print_colliders(const weft_world *world) {
    for (int32_t i = 0; i < weft_world_collider_count(world); i++) {
        weft_collider collider = WEFT_COLLIDER_INIT;
        weft_world_get_collider(world, i, &collider, NULL);
        const bool moves = collider.motion && collider.motion->kind != WEFT_MOTION_NONE;
        print_label("collider");
        print_shape(world, &collider);
        printf(", friction %g, margin %g%s\n", collider.friction, collider.margin,
               moves ? ", moving" : "");
    }
}

static void print_probe_and_pull(const weft_world *world) {
    weft_probe probe = WEFT_PROBE_INIT;
    weft_world_get_probe(world, &probe);
    if (probe.enabled) {
        print_label("probe");
        print_vector(world, probe.position);
        printf(" with radius %g\n", probe.radius);
    }
    weft_pull pull = WEFT_PULL_INIT;
    weft_world_get_pull(world, &pull);
    if (pull.enabled) {
        print_label("pull");
        print_vector(world, pull.position);
        printf(" on particle %d\n", pull.particle);
    }
}

static void print_springies_force(const char *label, weft_springies_force force,
                                  const char *parameter) {
    if (!force.enabled) return;
    print_label(label);
    printf("strength %g, %s %g\n", force.strength, parameter, force.parameter);
}

static void print_springies(const weft_world *world) {
    weft_springies springies = WEFT_SPRINGIES_INIT;
    weft_world_get_springies(world, &springies);
    if (!springies.enabled) return;
    print_label("model");
    printf("%s%s\n", weft_model_name(springies.model),
           springies.collisions ? ", with collisions between masses" : "");
    print_springies_force("centring", springies.center_of_mass, "damping");
    print_springies_force("attraction", springies.attraction, "exponent");
    print_springies_force("repulsion", springies.wall_repulsion, "exponent");
    if (!springies.has_center) return;
    print_label("centre");
    printf("mass %d\n", springies.center);
}

static void print_settings(weft_world *world) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    char dt[32] = "auto";
    if (settings.dt != WEFT_AUTO) snprintf(dt, sizeof dt, "%g", settings.dt);
    const int64_t frames = weft_world_frame_count(world);
    print_label("simulation");
    printf("%s with dt %s, %" PRId64 " frame%s to t = %g%s\n",
           weft_describe_integrator(settings.integrator)->name, dt, frames, plural(frames),
           weft_world_frame_time(world, frames - 1), device_is_gpu(world) ? ", on the GPU" : "");
}

static exit_status describe_values(const weft_world *world, const options *given) {
    if (given->json) return print_json(world ? values_as_json(world, "") : parameters_as_json());
    if (given->quiet) return STATUS_SUCCESS;
    if (world)
        print_values(world);
    else
        print_parameters();
    return STATUS_SUCCESS;
}

static exit_status describe_scene(const scene *loaded, const options *given) {
    if (given->values) return describe_values(loaded->world, given);
    if (given->json) return print_json(scene_as_json(loaded->world));
    if (given->quiet) return STATUS_SUCCESS;
    printf("%s: a %dD scene\n", loaded->path, weft_world_dimensions(loaded->world));
    print_particles(loaded->world);
    print_springs_and_cloths(loaded->world);
    print_crossings(loaded->world, "tangles     ");
    print_fields_and_walls(loaded->world);
    print_wind(loaded->world);
    print_colliders(loaded->world);
    print_probe_and_pull(loaded->world);
    print_springies(loaded->world);
    print_settings(loaded->world);
    return STATUS_SUCCESS;
}

static void print_integrator(const weft_integrator_info *info) {
    printf("  %-17s %s\n", info->name, info->summary);
    printf("  %-17s %s, order %d%s%s%s%s\n", "", info->implicit ? "implicit" : "explicit",
           info->order, info->second_order && info->order > 1 ? " (1 with damping)" : "",
           info->multistep ? ", multistep" : "", info->error_control ? ", error control" : "",
           info->always_gains_energy ? ", unstable without damping" : "");
}

static void print_gpu(void) {
    run_device device;
    weft_error error;
    if (device_find(WEFT_AUTO, &device, &error) != WEFT_OK)
        printf("GPU: none: %s\n", error.message);
    else
        printf("GPU: %s\n", device.name);
    if (device.is_software)
        puts("  warning: that is a software renderer, and slower than --device cpu");
    for (int32_t card = 0; card < device_card_count(); card++)
        if (device_find(card, &device, NULL) == WEFT_OK)
            printf("  --gpu %-3d %s\n", card, device.name);
}

static exit_status describe_program(const options *given) {
    if (given->values) return describe_values(NULL, given);
    if (given->json) return print_json(program_as_json());
    if (given->quiet) return STATUS_SUCCESS;
    printf("Weft %s\n\nIntegrators:\n", weft_version());
    for (weft_integrator each = 0; weft_describe_integrator(each); each++)
        print_integrator(weft_describe_integrator(each));
    print_fabrics();
    fputs("\nSolvers:", stdout);
    for (weft_solver each = 0; weft_solver_name(each); each++)
        printf(" %s", weft_solver_name(each));
    printf("\nVector path: %s", weft_vector_path_name(weft_best_vector_path()));
#if defined(__aarch64__)
    printf(" (NEON)");
#endif
    printf("\n");
    printf("Cores: %d\n", weft_available_cores());
    print_gpu();
    char versions[512];
    weft_dependency_versions(versions, sizeof versions);
    printf("Libraries: %s\n", versions);
    print_bundled_scenes(stdout);
    return STATUS_SUCCESS;
}

static const char *const examples[] = {"hang", "flag --values", NULL};

const command info_command = {
    .name = "info",
    .operand = "[SCENE]",
    .summary = "Describe a scene, a mesh or a character, or else the methods and fabrics",
    .examples = examples,
    .option_groups = OPTIONS_SCENE | OPTIONS_INFO | OPTIONS_REPORT,
    .run = describe_scene,
    .run_without_scene = describe_program,
    .run_on_mesh = describe_mesh,
    .run_on_gltf = describe_gltf,
};
