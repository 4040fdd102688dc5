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

at::Tensor attended(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                    int64_t heads) {
    const auto byHead = [heads](const at::Tensor& all) {
        return all.unflatten(2, {heads, -1}).transpose(1, 2);
    };
    return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values))
        .transpose(1, 2)
        .flatten(2);
}

} // namespace pupil
