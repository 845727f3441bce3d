/* Preloaded into the program under test. Mesa's driver is unloaded as the window closes, and
 * LeakSanitizer would then report what only the driver's globals pointed to. */
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
