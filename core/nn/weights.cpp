#include "core/nn/weights.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {

TensorMap stateOf(const Layer& layer, const std::string& prefix) {
    TensorMap tensors;
    for (const auto& kind : {layer.named_parameters(), layer.named_buffers()}) {
        for (const auto& entry : kind) {
            tensors[prefix + entry.key()] = entry.value();
        }
    }
    return tensors;
}

void randomiseAll(Layer& root, std::uint64_t seed) {
    const at::NoGradGuard noGradients;
    const at::Generator random = at::detail::createCPUGenerator(seed);
    root.initialise(random);
    for (const auto& child : root.modules(false)) {
        child->as<Layer>()->initialise(random);
    }
}

void copyWeights(const TensorMap& given, const TensorMap& own, const QString& title,
                 const std::function<bool(const std::string&)>& isSpare) {
    const auto mismatch = [&](const QString& how, const std::string& name) {
        return Error(fill(tr("These are not the weights of a %1: %2."), title,
                          fill(how, QString::fromStdString(name))),
                     tr("Choose the model that they were made for, or other weights."),
                     Error::Kind::Mismatch);
    };
    for (const auto& [name, tensor] : given) {
        if (!own.contains(name) && !name.starts_with(checkpointPrefix) && !(isSpare && isSpare(name))) {
            throw mismatch(tr("it has no \"%1\""), name);
        }
    }
    const at::NoGradGuard noGradients;
    for (const auto& [name, tensor] : own) {
        const auto found = given.find(name);
        if (found == given.end() || found->second.sizes() != tensor.sizes()) {
            throw mismatch(tr("\"%1\" is missing or has another shape"), name);
        }
        if (!found->second.isfinite().all().item<bool>()) {
            throw mismatch(tr("\"%1\" holds NaN or infinity"), name);
        }
        tensor.copy_(found->second);
    }
}

} // namespace pupil
