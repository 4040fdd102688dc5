#include "core/nn/sam/sam.h"

#include "core/nn/weights.h"

namespace pupil {

LayerPointer NamedParts::filled(const std::string& name, const LayerPointer& layer) const {
    copyWeights(m_weights, stateOf(*layer, m_prefix + name + '.'), "SAM 2.1",
                [](const std::string& /*other*/) { return true; });
    return layer;
}

at::Tensor NamedParts::tensor(const std::string& name, at::IntArrayRef shape) const {
    const at::Tensor own = at::empty(shape);
    copyWeights(m_weights, {{m_prefix + name, own}}, "SAM 2.1",
                [](const std::string& /*other*/) { return true; });
    return own;
}

} // namespace pupil
