#include "harness/machine.h"

#include "weft/weft.h"

#include <cblas.h>
#include <stdio.h>
#include <strings.h>

static void read_processor_name(bench_machine *machine) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) return;
    char line[256];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %127[^\n]", machine->processor) == 1) break;
    fclose(file);
}

bench_machine describe_machine(void) {
    bench_machine described = {.processor = "unknown processor",
                               .blas_core = openblas_get_corename()};
    described.blas_fallback = strcasecmp(described.blas_core, "Prescott") == 0;
    read_processor_name(&described);
    weft_dependency_versions(described.libraries, sizeof described.libraries);
    return described;
}
