#include "core/nn/kernels/kernels.h"

const pupil::kernels::Kernels* pupil::kernels::forThisProcessor() {
    return nullptr;
}

bool pupil::kernels::processorHasBfloat16() {
    return false;
}
