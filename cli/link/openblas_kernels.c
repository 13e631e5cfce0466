/* OpenBLAS takes an AMD processor of family 15 for an Opteron, whose kernels use 3DNow. The default
 * processor of QEMU's virtual machines is of that family and lacks it. */
#if defined(__x86_64__)
#include <cpuid.h>
#include <stdlib.h>

enum { OPTERON_FAMILY = 15 };

/* Runs before OpenBLAS's own constructor, which has no priority. */
__attribute__((constructor(101))) static void avoid_missing_3dnow(void) {
    unsigned signature = 0, b = 0, c = 0, features = 0;
    __builtin_cpu_init();
    if (!__builtin_cpu_is("amd") || !__get_cpuid(1, &signature, &b, &c, &features)) {
        return;
    }
    unsigned family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
    if (family == OPTERON_FAMILY && __get_cpuid(0x80000001, &signature, &b, &c, &features) &&
        !(features & bit_3DNOW)) {
        (void)setenv("OPENBLAS_CORETYPE", "Prescott", 0);
    }
}
#endif
