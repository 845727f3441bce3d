/* The .xsp writer. */
#include "io/runs.h"

#include <sys/stat.h>
#include <unistd.h>

#define MASS "mass 1 10 20 0 0 1 1\n"

/* As Weft spells it, with no setting at its default. */
static const char every_record[] = "#1.0 *** XSpringies data file\n"
                                   "cmas 2\nelas 0.5\nkspr 4\nkdmp 5\nfixm 1\nshws 0\ncent 2\n"
                                   "frce 0 1 -6.1 400.7\nfrce 1 1 8 9\nfrce 2 0 10 11\n"
                                   "frce 3 1 12 13\nfrce 4 1 0 0\n"
                                   "visc 0.1\nstck 14\nstep 0.03\nprec 15\nadpt 1\ngsnp 16 1\n"
                                   "wall 1 0 1 0\n"
                                   "mass 70 0.30000000000000004 -0 3 4e-300 -5 0.25\n"
                                   "mass 2 6 7 8 9 1 1\n"
                                   "spng 1 2 70 2.5 -0.5 10\n";

static char saved[4096];

/* Leaves the text of the saved file in `saved`. */
static void save_again(const char *path, const char *text, const char *const *overrides) {
    weft_world *world = load_text(path, text, overrides);
    assert_ok(record(world, "saved.xsp", false, 1));
    read_text("saved.xsp", saved, sizeof saved);
    weft_world_destroy(world);
}

static void keeps_every_record_in_the_order_of_xspringies(void **state) {
    (void)state;
    save_again("a.xsp", every_record, NULL);
    assert_string_equal(saved, every_record);
    assert_string_equal(file_warnings, "");
}

static void holds_the_last_frame_and_packs_it_by_extension(void **state) {
    (void)state;
    weft_world *world = load_text("a.xsp", "frce 0 1 3 45\nvisc 0.3\n" MASS, NULL);
    assert_ok(record(world, "b.XSP.GZ", false, 3));
    read_text("b.XSP.GZ", saved, 3);
    assert_string_equal(saved, "\x1f\x8b");
    weft_world *again = load_with_model("b.XSP.GZ", WEFT_MODEL_PENALTY, NULL);
    assert_same_scene(world, again);
    weft_world_destroy(again);
    weft_world_destroy(world);
}

static void takes_changed_settings_from_the_world(void **state) {
    (void)state;
    save_again("a.xsp", every_record,
               (const char *[]){"gravity=[-2, 0]", "simulation={dt: 1/8, tolerance: 0.5}", NULL});
    assert_contains(saved, "\nfrce 0 1 2 -90\n");
    assert_contains(saved, "\nstep 0.125\nprec 0.5\nadpt 1\n");
    save_again(
        "a.xsp", every_record,
        (const char *[]){"gravity=[0, 0]", "simulation={integrator: rk4, tolerance: 0.5}", NULL});
    assert_contains(saved, "\nfrce 0 0 -6.1 400.7\n");
    assert_contains(saved, "\nprec 15\nadpt 0\n");
}

static void numbers_the_masses_anew_where_the_centre_needs_it(void **state) {
    (void)state;
    save_again("a.xsp", "cent 1\nmass 5 1 2 0 0 1 1\n" MASS "spng 1 1 5 1 0 3\n", NULL);
    assert_contains(saved, "\ncent 2\n");
    assert_contains(saved, "\nmass 1 1 2 0 0 1 1\nmass 2 10 20 0 0 1 1\nspng 1 2 1 1 0 3\n");
    assert_contains(file_warnings, "saved.xsp: the masses are numbered anew");
}

static void saves_a_yaml_scene_and_names_what_is_lost(void **state) {
    (void)state;
    save_again("a.yaml",
               "dimensions: 2\nsimulation: {integrator: ode15s, dt: 0.01}\n"
               "probe: {radius: 1}\npairwise: {strength: 1}\nwalls: {size: [9, 9], top: false}\n"
               "particles: [{position: [1, 2], fixed: true, mass: 3}]\n",
               NULL);
    assert_contains(saved, "\nfrce 0 1 9.8 0\n");
    assert_contains(saved, "\nstep 0.01\nprec 0.0001\nadpt 1\n");
    assert_contains(saved, "\nwall 0 1 1 1\nmass 0 1 2 0 0 -3 1\n");
    assert_string_equal(file_warnings, "saved.xsp: the format has no place for the integrator, the "
                                       "pairwise force, the size of the box, the probe\n");
    save_again("a.yaml",
               "dimensions: 2\nwind: {}\ncolliders: [plane: {}]\n"
               "cloth: [{grid: {count: [2, 2]}, inextensible: true}]\n",
               NULL);
    assert_contains(file_warnings, "the wind, colliders, inextensible threads\n");
}

static void refuses_a_3d_scene_before_the_run(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", "particles: [position: [0, 0, 0]]\n", NULL);
    assert_fails(record(world, "solid.xsp", false, 0), WEFT_BAD_INPUT,
                 "solid.xsp: a .xsp file holds a 2D scene");
    assert_false(file_exists("solid.xsp"));
    weft_world_destroy(world);
}

static void replaces_a_file_whole_or_not_at_all(void **state) {
    (void)state;
    weft_world *world = load_text("a.xsp", every_record, NULL);
    write_text("old.xsp", "precious");
    assert_int_equal(chmod("old.xsp", 0640), 0);
    assert_int_equal(symlink("old.xsp", "link.xsp"), 0);
    assert_fails(record_on_small_disk(world, "link.xsp", 1, 100), WEFT_IO_ERROR,
                 "link.xsp: cannot write: File too large");
    assert_file_is("old.xsp", "precious");

    assert_ok(record(world, "link.xsp", false, 1));
    assert_file_is("old.xsp", every_record);
    struct stat info;
    assert_int_equal(stat("old.xsp", &info), 0);
    assert_int_equal(info.st_mode & ACCESSPERMS, 0640);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_every_record_in_the_order_of_xspringies),
        cmocka_unit_test(holds_the_last_frame_and_packs_it_by_extension),
        cmocka_unit_test(takes_changed_settings_from_the_world),
        cmocka_unit_test(numbers_the_masses_anew_where_the_centre_needs_it),
        cmocka_unit_test(saves_a_yaml_scene_and_names_what_is_lost),
        cmocka_unit_test(refuses_a_3d_scene_before_the_run),
        cmocka_unit_test(replaces_a_file_whole_or_not_at_all),
    };
    return run_in_scratch(tests);
}
