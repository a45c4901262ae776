/* This is linked into a sanitized program, as C or as C++. Its settings are then in the executable,
   so a run by hand behaves like one by casemill. */
#include <stdio.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Solutions seldom free their memory, and no judge minds. Freed memory is held back to catch its
   use, and a short quarantine keeps that small. */
__attribute__((weak)) const char *__asan_default_options(void) {
    return "detect_leaks=0:quarantine_size_mb=64";
}

__attribute__((weak)) const char *__ubsan_default_options(void) {
    return "print_summary=1";
}

/* Only the end of standard error is shown. So the program ends with the summary line, before the
   dump of memory that would follow it. */
__attribute__((weak)) void __sanitizer_report_error_summary(const char *summary) {
    fprintf(stderr, "%s\n", summary);
    fflush(stderr);
    _exit(1);
}

#ifdef __cplusplus
}
#endif
