/* The pixels of `weft render`. */
#include "pictures.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The least and the greatest colour of each. */
#define RED 0x700000, 0xff5050
#define BLUE 0x000060, 0x5070ff
#define GOLD 0xa06000, 0xffc850
#define PURPLE 0x500080, 0xc040ff
#define SHADOW 0xa8acb8, 0xc8ccd8
#define GREEN 0x00ff00, 0x00ff00

#define SMALL " --size 320x180 -o a.png"

static void hang_has_cloth_under_its_pins_and_a_shadow(void **state) {
    (void)state;
    run_weft("render hang --time 0.25 -o hang.png", 0);
    const patch cloth = find_colors("hang.png", BLUE), pins = find_colors("hang.png", GOLD);
    assert_int_equal(cloth.width, 1280);
    assert_int_equal(cloth.height, 720);
    assert_true(cloth.count > 10000 && pins.count > 100);
    assert_true(pins.top < cloth.top && pins.bottom < cloth.bottom);
    assert_true(cloth.left > 0 && cloth.right < 1279 && cloth.bottom < 719);
}

/* Seen square on, a metre fills 90 of the 180 rows. */
static void write_wall_hanging(void) {
    write_text("wall.yaml", "camera: {position: [0.5, 0.5, 1], target: [0.5, 0.5, 0], fov: 90}\n"
                            "simulation: {time: 0}\n"
                            "cloth:\n"
                            "  - grid: {count: [4, 4], size: [1, 1], u: [1, 0, 0], v: [0, 1, 0]}\n"
                            "    pins: [{corners: [2, 3]}]\n");
}

static void the_sides_differ_and_the_scenes_camera_is_kept(void **state) {
    (void)state;
    write_wall_hanging();
    run_weft("render wall.yaml --pattern plain --hide pins" SMALL, 0);
    const patch front = find_colors("a.png", 0x700000, 0xff7070);
    assert_int_equal(front.count, 90 * 90);
    assert_int_equal(front.left, 115);
    assert_int_equal(front.top, 45);

    run_weft("render wall.yaml --pattern plain --hide pins --show wireframe" SMALL, 0);
    assert_true(find_colors("a.png", 0, 0x905050).count > 8 * 45);

    run_weft("render wall.yaml --pattern checker --set camera.position.2=-1" SMALL, 0);
    assert_int_equal(find_colors("a.png", RED).count, 0);
    assert_in_range(find_colors("a.png", BLUE).count, 90 * 90 / 8, 90 * 90 / 2);
}

#define DYED_GREEN 0x008000, 0x30ff30

static void each_cloth_has_its_own_colour(void **state) {
    (void)state;
    write_wall_hanging();
    run_weft(
        "render wall.yaml --hide pins --set cloth.0.color=[0,1,0] --set camera.position.2=-1" SMALL,
        0);
    assert_int_equal(find_colors("a.png", DYED_GREEN).count, 90 * 90);

    write_text("pair.yaml", "camera: {position: [1, 0.5, 1], target: [1, 0.5, 0], fov: 90}\n"
                            "simulation: {time: 0}\n"
                            "cloth:\n"
                            "  - grid: {count: [2, 2], v: [0, 1, 0]}\n"
                            "  - grid: {count: [2, 2], v: [0, 1, 0], origin: [1, 0, 0]}\n");
    run_weft("render pair.yaml" SMALL, 0);
    const patch red = find_colors("a.png", RED), blue = find_colors("a.png", BLUE);
    assert_true(red.count > 500 && blue.count > 500 && red.right < blue.left);
}

static void a_texture_stands_upright_and_repeats_at_its_size(void **state) {
    (void)state;
    write_wall_hanging();
    enum { WIDTH = 64, HEIGHT = 32 }; /* green at the top left, and clear elsewhere */
    uint8_t pixels[HEIGHT][WIDTH][4] = {0};
    for (int y = 0; y < HEIGHT / 2; y++)
        for (int x = 0; x < WIDTH / 2; x++) pixels[y][x][1] = pixels[y][x][3] = 255;
    assert_true(stbi_write_png("print.png", WIDTH, HEIGHT, 4, pixels, 0));
    assert_true(stbi_write_jpg("print.jpg", WIDTH, HEIGHT, 4, pixels, 95));

    run_weft("render wall.yaml --hide pins --set cloth.0.texture=print.jpg" SMALL, 0);
    patch green = find_colors("a.png", DYED_GREEN);
    assert_true(abs(green.left - 115) <= 1 && abs(green.top - 45) <= 1);
    assert_in_range(green.count, 43 * 43, 45 * 45);

    run_weft("render wall.yaml --hide pins --set cloth.0.color=f00 "
             "--set 'cloth.0.texture={file: print.png, size: 0.5}'" SMALL,
             0);
    green = find_colors("a.png", DYED_GREEN); /* the last of 2 by 4 repeats ends here: */
    assert_near(green.right, 115 + 90 * 0.75 - 1, 1.5);
    assert_near(green.bottom, 45 + 90 * 0.875 - 1, 1.5);
    assert_true(find_colors("a.png", RED).count > 90 * 90 * 0.6);

    write_text("bare.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    write_text("mapped.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                             "f 1/1 2/2 3/3 4/4\n");
#define ON_MESH(mesh) \
    "render wall.yaml --set 'cloth=[{mesh: " mesh ", texture: {file: print.png, size: 2}}]'" SMALL
    const char *const meshes[] = {ON_MESH("bare.obj"), ON_MESH("{file: mapped.obj, grain: 90}")};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        run_weft(meshes[i], 0);
        green = find_colors("a.png", DYED_GREEN); /* the upper half */
        assert_true(green.count > 85 * 42 && green.bottom < 91);
    }

    run_weft("render wall.yaml --set cloth.0.texture=print.png -o ./print.png", 2);
    assert_contains(program_errors, "may not overwrite a texture");
    assert_int_equal(truncate("print.png", 60), 0);
    write_text("print.jpg", "no picture");
    run_weft("render wall.yaml --set cloth.0.texture=print.png" SMALL, 2);
    assert_contains(program_errors, "print.png: this texture is damaged");
    run_weft("render wall.yaml --set cloth.0.texture=print.jpg" SMALL, 2);
    assert_contains(program_errors, "print.jpg: this texture is no PNG or JPEG");
    run_weft("view wall.yaml --set cloth.0.texture=none.png", 2);
    assert_contains(program_errors, "none.png: cannot open");
}

/* Two welded panels of a metre's height, whose UVs are 0.4 m and 0.5 m wide. */
static void write_panels(void) {
    write_text("panels.obj", "v 0 0 0\nv 0.5 0 0\nv 1 0 0\nv 0 1 0\nv 0.5 1 0\nv 1 1 0\n"
                             "v 0.25 0.5 0\nv 0.75 0.5 0\n"
                             "vt 0 0\nvt 0.4 0\nvt 0.4 1\nvt 0 1\nvt 0.2 0.5\n"
                             "vt 0 0\nvt 0.5 0\nvt 0.5 1\nvt 0 1\nvt 0.25 0.5\n"
                             "f 1/1 2/2 7/5\nf 2/2 5/3 7/5\nf 5/3 4/4 7/5\nf 4/4 1/1 7/5\n"
                             "f 2/6 3/7 8/10\nf 3/7 6/8 8/10\nf 6/8 5/9 8/10\nf 5/9 2/6 8/10\n");
    write_text("panels.yaml", "camera: {position: [0.5, 0.5, 1], target: [0.5, 0.5, 0], fov: 90}\n"
                              "simulation: {time: 0}\n"
                              "cloth: [{mesh: {file: panels.obj}, color: [0, 1, 0]}]\n");
}

static void a_seam_is_a_thin_dark_line(void **state) {
    (void)state;
    write_panels();
    run_weft("render panels.yaml --pattern plain" SMALL, 0);
    const patch line = find_colors("a.png", 0x004000, 0x30a030);
    assert_in_range(line.count, 2 * 85, 2 * 90); /* it tapers in the tips of its triangles */
    assert_int_equal(line.left, 159);
    assert_int_equal(line.right, 160);
}

/* The left panel is stretched by 25%, and the right one is slack. */
static void a_fit_map_goes_by_the_panels_as_they_were_cut(void **state) {
    (void)state;
    write_panels();
    run_weft("render panels.yaml --show fit --set cloth.0.mesh.rest=uv" SMALL, 0);
    const patch tight = find_colors("a.png", RED), slack = find_colors("a.png", 0x2060a0, 0x60a0ff);
    assert_true(tight.count > 1500 && slack.count > 1000);
    assert_true(tight.left == 115 && slack.right == 204);
    run_weft("render panels.yaml --show fit" SMALL, 0);
    assert_true(find_colors("a.png", RED).top > 150); /* only the legend */
}

static void a_cloth_shades_the_ground_and_the_cloth_below(void **state) {
    (void)state;
    write_text("roof.yaml", "simulation: {time: 0}\n"
                            "cloth:\n"
                            "  - grid: {count: [2, 2], size: [1, 1], origin: [0.7, 0.6, 1]}\n"
                            "  - grid: {count: [2, 2], size: [3, 3]}\n"
                            "    color: '#527db5'\n");
    run_weft("render roof.yaml --pattern plain --hide shadows" SMALL, 0);
    const int32_t dim = find_colors("a.png", 0, 0x506090).count;
    assert_true(find_colors("a.png", SHADOW).count < 100);
    run_weft("render roof.yaml --pattern plain" SMALL, 0);
    assert_true(find_colors("a.png", 0, 0x506090).count > dim + 200);
    assert_true(find_colors("a.png", SHADOW).count > 200);
}

static void strain_has_a_legend_and_contacts_and_forces_show(void **state) {
    (void)state;
    write_text("rug.yaml", "simulation: {time: 0.1}\n"
                           "cloth: [{grid: {count: [3, 3], origin: [0, 0.005, 0]}}]\n"
                           "colliders: [{plane: {}}]\n");
    run_weft("render rug.yaml --show strain" SMALL, 0);
    const patch hot = find_colors("a.png", RED), cold = find_colors("a.png", BLUE);
    assert_true(hot.count > 0 && cold.count > 0);
    assert_true(cold.top > 150 && cold.right < hot.left);
    assert_int_equal(find_colors("a.png", PURPLE).count, 0);
    run_weft("render rug.yaml --show contacts" SMALL, 0);
    assert_true(find_colors("a.png", PURPLE).count >= 9);
    assert_int_equal(find_colors("a.png", 0x007020, 0x30b060).count, 0);
    run_weft("render rug.yaml --show forces" SMALL, 0);
    const patch arrow = find_colors("a.png", 0x007020, 0x30b060);
    assert_true(arrow.count > 10 && arrow.bottom - arrow.top > arrow.right - arrow.left);
}

static void springies_take_colours_and_widths(void **state) {
    (void)state;
    assert_int_equal(mkdir("mine", 0700), 0);
#define PAIR                                                                          \
    "#1.0 *** XSpringies data file\nmass 1 100 275 0 0 1 1\nmass 2 650 275 0 0 1 1\n" \
    "spng 1 1 2 1 1 550\nwall 0 0 0 0\n"
    write_text("mine/hang.xsp", PAIR);
    write_text("mine/bare.xsp", PAIR "shws 0\n");
    setenv("WEFT_SCENES", "mine", true);
    run_weft("render hang --time 0 --background black --foreground '#0f0' --spring-width 10" SMALL,
             0);
    const patch bar = find_colors("a.png", GREEN);
    assert_in_range(bar.bottom - bar.top + 1, 8, 10);
    assert_true(bar.count > 8 * 150);
    assert_true(find_colors("a.png", 0, 0).count > 320 * 180 / 2);

    run_weft("render bare --time 0 --foreground 00ff00 --spring-width 10" SMALL, 0);
    assert_true(find_colors("a.png", GREEN).count < 100);
    unsetenv("WEFT_SCENES");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hang_has_cloth_under_its_pins_and_a_shadow),
        cmocka_unit_test(the_sides_differ_and_the_scenes_camera_is_kept),
        cmocka_unit_test(each_cloth_has_its_own_colour),
        cmocka_unit_test(a_texture_stands_upright_and_repeats_at_its_size),
        cmocka_unit_test(a_seam_is_a_thin_dark_line),
        cmocka_unit_test(a_fit_map_goes_by_the_panels_as_they_were_cut),
        cmocka_unit_test(a_cloth_shades_the_ground_and_the_cloth_below),
        cmocka_unit_test(strain_has_a_legend_and_contacts_and_forces_show),
        cmocka_unit_test(springies_take_colours_and_widths),
    };
    return cmocka_run_group_tests(tests, enter_darkroom, leave_scratch);
}
