#include "core/nn/kernels/variant.h"

#include <ATen/cpu/Utils.h>
#include <opencv2/core/utility.hpp>

#include <vector>

#ifdef PUPIL_KERNELS_X86
#include <cpuid.h>
#endif

namespace pupil::kernels {
namespace {

/// The widest first.
std::vector<const Kernels*> usableVariants() {
    std::vector<const Kernels*> variants;
#if defined(PUPIL_KERNELS_X86)
    if (cv::checkHardwareSupport(CV_CPU_AVX2) && cv::checkHardwareSupport(CV_CPU_FMA3)) {
        if (cv::checkHardwareSupport(CV_CPU_AVX512_SKX)) {
            variants.push_back(&tableOf<16>);
        }
        variants.push_back(&tableOf<8>);
    }
#elif defined(PUPIL_KERNELS_ARM)
    if (cv::checkHardwareSupport(CV_CPU_NEON_DOTPROD)) {
        variants.push_back(&tableOf<4>);
    }
#endif
    return variants;
}

} // namespace

const Kernels* forThisProcessor(int64_t channels) {
    static const std::vector<const Kernels*> variants = usableVariants();
    for (const Kernels* variant : variants) {
        if (channels % variant->lanes == 0) {
            return variant;
        }
    }
    return nullptr;
}

Dots fastestDots(const Kernels& variant) {
    static const bool hasAmx = at::cpu::init_amx();
    if (variant.lanes == 16 && cv::checkHardwareSupport(CV_CPU_AVX_512VNNI)) {
        return hasAmx ? Dots::Amx : Dots::Vnni;
    }
    return variant.lanes == 8 && cv::checkHardwareSupport(CV_CPU_AVX_VNNI) ? Dots::Vnni : Dots::Plain;
}

bool processorHasBfloat16() {
#ifdef PUPIL_KERNELS_X86
    unsigned features = 0;
    unsigned unused = 0;
    return cv::checkHardwareSupport(CV_CPU_AVX512_SKX) &&
           __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) != 0 &&
           (features & bit_AVX512BF16) != 0;
#else
    return false;
#endif
}

} // namespace pupil::kernels
