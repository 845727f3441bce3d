/* The animations of a glTF file. */
#include "io/gltf/contents.h"
#include "io/obj/names.h"
#include "model/rig.h"

#include <math.h>
#include <string.h>

/* In the order of weft_property and weft_interpolation. */
static const char *const PATHS[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static int32_t position_in(const char *const *names, const char *name) {
    for (int32_t i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return -1;
}

typedef struct clip_reader {
    weft_gltf_document *file;
    weft_gltf *gltf;
    const json_t *samplers;
    weft_channel *channels;
    size_t count, capacity;
    double duration;
} clip_reader;

/* The file has the weights of a node's targets side by side, and a rig has a channel for each. */
static weft_status add_channels(clip_reader *reader, weft_channel channel, int32_t count,
                                const weft_gltf_array *output) {
    weft_arena *arena = &reader->gltf->arena;
    if (!WEFT_GROW(arena, reader->channels, reader->capacity, reader->count + count))
        return WEFT_OUT_OF_MEMORY(reader->file->error);
    for (int32_t t = 0; t < count; t++, channel.index++) {
        double *values =
            count == 1 ? output->numbers : WEFT_NEW(arena, double, output->count / count);
        if (!values) return WEFT_OUT_OF_MEMORY(reader->file->error);
        for (ptrdiff_t k = 0; count > 1 && k < output->count / count; k++)
            values[k] = output->numbers[k * count + t];
        channel.values = values;
        reader->channels[reader->count++] = channel;
    }
    return WEFT_OK;
}

/* `count` channels from this one on share the sampler. */
static weft_status read_sampler(clip_reader *reader, const json_t *sampler, weft_channel channel,
                                int32_t count) {
    weft_gltf_document *file = reader->file;
    weft_arena *arena = &reader->gltf->arena;
    const char *name = weft_gltf_text(sampler, "interpolation");
    const int32_t interpolation = *name ? position_in(INTERPOLATIONS, name) : 0;
    if (interpolation < 0) return WEFT_GLTF_FAIL(file, "unknown interpolation '%.50s'", name);
    weft_gltf_array input = {0}, output = {0};
    WEFT_TRY(
        weft_gltf_read_array(file, json_object_get(sampler, "input"), "input", 1, arena, &input));
    WEFT_TRY(weft_gltf_read_array(file, json_object_get(sampler, "output"), "output",
                                  weft_property_width(channel.property), arena, &output));
    channel.interpolation = (weft_interpolation)interpolation;
    channel.key_count = input.count;
    channel.times = input.numbers;
    const int64_t each = (int64_t)count * (interpolation == WEFT_INTERPOLATION_CUBIC ? 3 : 1);
    if (input.count == 0 || output.count != each * input.count)
        return WEFT_GLTF_FAIL(file, "it has %d values for %d times", output.count, input.count);
    reader->duration = fmax(reader->duration, input.numbers[input.count - 1]);
    return add_channels(reader, channel, count, &output);
}

/* One with no node, or with another path, belongs to an extension. */
static weft_status read_channel(clip_reader *reader, const json_t *from) {
    const json_t *target = json_object_get(from, "target"), *node = json_object_get(target, "node");
    const int32_t path = position_in(PATHS, weft_gltf_text(target, "path"));
    if (!node || path < 0) return WEFT_OK;
    weft_channel channel = {.property = (weft_property)path};
    int64_t sampler = -1;
    WEFT_TRY(weft_gltf_index(reader->file, node, "nodes", &channel.index));
    WEFT_TRY(weft_gltf_whole(reader->file, from, "sampler", &sampler));
    if (sampler < 0 || (size_t)sampler >= json_array_size(reader->samplers))
        return WEFT_GLTF_FAIL(reader->file, "its sampler is missing");
    const weft_gltf_part *part = &reader->gltf->parts[channel.index];
    const int32_t count = path == WEFT_PROPERTY_WEIGHT ? part->target_count : 1;
    if (path == WEFT_PROPERTY_WEIGHT) channel.index = part->first_target;
    if (count == 0) return WEFT_OK;
    return read_sampler(reader, json_array_get(reader->samplers, sampler), channel, count);
}

static weft_status read_clip(weft_gltf_document *file, weft_gltf *gltf, int32_t index) {
    const json_t *animation = weft_gltf_item(file, "animations", index);
    const json_t *channels = json_object_get(animation, "channels");
    clip_reader reader = {file, gltf, .samplers = json_object_get(animation, "samplers")};
    for (size_t i = 0; i < json_array_size(channels); i++)
        WEFT_TRY(weft_gltf_within(file, "channel", i,
                                  read_channel(&reader, json_array_get(channels, i))));
    weft_rig *rig = WEFT_COPY(&gltf->arena, &gltf->rig, 1);
    const char *name = weft_compose_name(&gltf->arena, weft_gltf_text(animation, "name"));
    if (!rig || !name) return WEFT_OUT_OF_MEMORY(file->error);
    rig->channels = reader.channels;
    rig->channel_count = (int32_t)reader.count;
    gltf->clips[index] = (weft_gltf_clip){sizeof(weft_gltf_clip), name, reader.duration, rig};
    return WEFT_OK;
}

weft_status weft_gltf_read_clips(weft_gltf_document *file, weft_gltf *gltf) {
    gltf->clip_count = weft_gltf_count(file, "animations");
    gltf->clips = WEFT_NEW(&gltf->arena, weft_gltf_clip, gltf->clip_count);
    if (!gltf->clips) return WEFT_OUT_OF_MEMORY(file->error);
    for (int32_t i = 0; i < gltf->clip_count; i++)
        WEFT_TRY(weft_gltf_within(file, "animation", i, read_clip(file, gltf, i)));
    return WEFT_OK;
}
