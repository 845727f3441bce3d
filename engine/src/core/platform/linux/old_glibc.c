/* Lets the library that is handed out load on glibc 2.28, as Blender does. A plain link takes the
 * newest version of each function. For these, the linker's --wrap takes the first, which gives the
 * same results. The list of names is also in engine/CMakeLists.txt. */
#include <pthread.h>
#include <signal.h>

/* NOLINTBEGIN(bugprone-*,cert-*,readability-*): the linker chooses these names */
#define FIRST_VERSION(result, name, parameters, arguments)     \
    __asm__(".symver first_" #name ", " #name "@GLIBC_2.2.5"); \
    result first_##name parameters;                            \
    result __wrap_##name parameters;                           \
    result __wrap_##name parameters {                          \
        return first_##name arguments;                         \
    }

FIRST_VERSION(double, exp, (double x), (x))
FIRST_VERSION(double, exp2, (double x), (x))
FIRST_VERSION(double, hypot, (double x, double y), (x, y))
FIRST_VERSION(double, log, (double x), (x))
FIRST_VERSION(double, pow, (double x, double y), (x, y))
FIRST_VERSION(int, pthread_attr_setstacksize, (pthread_attr_t * a, size_t size), (a, size))
FIRST_VERSION(int, pthread_create,
              (pthread_t * t, const pthread_attr_t *a, void *(*f)(void *), void *p), (t, a, f, p))
FIRST_VERSION(int, pthread_join, (pthread_t t, void **result), (t, result))
FIRST_VERSION(int, pthread_once, (pthread_once_t * once, void (*f)(void)), (once, f))
FIRST_VERSION(int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old), (how, set, old))
/* NOLINTEND(bugprone-*,cert-*,readability-*) */
