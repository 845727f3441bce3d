#include "offscreen/headless.h"

#include "render/failure.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

enum { MOST_DEVICES = 16 };

static bool make_context(headless *screen, EGLenum platform, void *device) {
    static const EGLint core_3_3[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 3},
        {EGL_CONTEXT_MINOR_VERSION, 3},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_NONE}};
    screen->is_on_card = device != NULL;
    screen->display = eglGetPlatformDisplay(platform, device, NULL);
    if (!screen->display || !eglInitialize(screen->display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API))
        return false;
    screen->context =
        eglCreateContext(screen->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3[0]);
    return screen->context &&
           eglMakeCurrent(screen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, screen->context);
}

/* Mesa's surfaceless platform does not reach the cards of other drivers, such as NVIDIA's. */
static bool make_context_on_card(headless *screen) {
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list_devices || !describe || !list_devices(MOST_DEVICES, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        if (!extensions || strstr(extensions, "EGL_MESA_device_software")) continue;
        if (make_context(screen, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
        headless_close(screen);
    }
    return false;
}

weft_status headless_open(headless *screen, weft_error *error) {
    *screen = (headless){0};
    if (make_context_on_card(screen) || make_context(screen, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return renderer_create(eglGetProcAddress, &screen->renderer, error);
    return FAIL(error, WEFT_IO_ERROR,
                "cannot start OpenGL 3.3 without a display (EGL error %#x); on Debian and Ubuntu, "
                "install the packages libegl-mesa0 and libgl1-mesa-dri",
                (unsigned)eglGetError());
}

void headless_leave(const headless *screen) {
    eglMakeCurrent(screen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

weft_status headless_enter(const headless *screen, weft_error *error) {
    if (eglBindAPI(EGL_OPENGL_API) &&
        eglMakeCurrent(screen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, screen->context))
        return WEFT_OK;
    return FAIL(error, WEFT_IO_ERROR, "the OpenGL context is lost (EGL error %#x)",
                (unsigned)eglGetError());
}

/* A card's display is shared with whatever else in the process uses that card, so it stays. The
 * other ends, and with it Mesa's threads. */
void headless_close(headless *screen) {
    renderer_destroy(screen->renderer);
    if (screen->display) {
        headless_leave(screen);
        if (screen->context) eglDestroyContext(screen->display, screen->context);
        if (!screen->is_on_card) eglTerminate(screen->display);
    }
    *screen = (headless){0};
}
