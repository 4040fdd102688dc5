#include "core/nn/operators/kernel_calls.h"

namespace pupil {
namespace operators {
namespace {

/// A norm as value * scale + shift.
struct Affine {
    Affine(const Norm& norm, const at::Tensor& mean, const at::Tensor& variance)
        : inverseSpread((variance + normEpsilon).rsqrt_()), scale(norm.weight * inverseSpread),
          shift(norm.bias - mean * scale) {}

    [[nodiscard]] kernels::Finish then(const Ending& ending) const {
        return {.scale = floats(scale),
                .shift = floats(shift),
                .residual = floats(ending.residual),
                .activation = ending.activation};
    }

    at::Tensor inverseSpread;
    at::Tensor scale;
    at::Tensor shift;
};

/// See Kernels::moments.
variable_list moments(const at::Tensor& maps, const at::Tensor& centre, const kernels::Gradient& gradient) {
    const int64_t groups = (mapsOf(maps).rows() + kernels::rowsPerSum - 1) / kernels::rowsPerSum;
    const at::Tensor sums = at::zeros({groups, 2, maps.size(1)}, at::kFloat);
    own(maps.size(1)).moments(activationsOf(maps), floats(centre), gradient, floats(sums));
    return sums.sum(0).unbind();
}

/// The batch's mean and variance, which it also blends into the running ones.
variable_list observe(const at::Tensor& maps, const Norm& norm, double momentum) {
    const auto rows = static_cast<double>(mapsOf(maps).rows());
    // Sums taken from zero would lose a small spread around a large mean.
    const at::Tensor centre = maps[0].mean({1, 2});
    const variable_list sums = moments(maps, centre, {});
    const at::Tensor offset = sums[0] / rows;
    const at::Tensor mean = centre + offset;
    const at::Tensor variance = (sums[1] / rows - offset * offset).clamp_min_(0);
    norm.mean.lerp_(mean, momentum);
    norm.variance.lerp_(variance * (rows / std::max(1.0, rows - 1)), momentum);
    return {mean, variance};
}

/// A norm keeps the order of a channel's values or reverses it, so pooling can come first, and leave a
/// quarter of the values for the rest.
at::Tensor picked(const at::Tensor& maps, const Affine& affine, const at::Tensor& places) {
    const at::Tensor values = emptyMaps(mapsOf(maps).pooled(), maps.size(1));
    own(maps.size(1)).pick(activationsOf(maps), floats(affine.scale), floats(values), floats(places));
    return values;
}

struct FusedNorm : torch::autograd::Function<FusedNorm> {
    /// The weight, the bias and the residual are given twice: autograd sees only arguments that are tensors.
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& /*weight*/,
                              const at::Tensor& /*bias*/, const std::optional<at::Tensor>& /*residual*/,
                              const Norm& norm, const Ending& ending, const Pass& pass) {
        const variable_list statistics = pass.usesBatchStatistics() ? observe(input, norm, pass.normMomentum)
                                                                    : variable_list{norm.mean, norm.variance};
        const Affine affine(norm, statistics[0], statistics[1]);
        const at::Tensor places =
            ending.pool ? emptyMaps(mapsOf(input).pooled(), input.size(1)) : at::Tensor();
        const at::Tensor source = ending.pool ? picked(input, affine, places) : input;
        const at::Tensor output = at::empty_like(source);
        own(input.size(1)).finish(activationsOf(source), affine.then(ending), floats(output));
        const bool readsOutput =
            ending.activation == Activation::Relu && (ending.pool || ending.residual.defined());
        context->save_for_backward({input, source, places, readsOutput ? output : at::Tensor(), statistics[0],
                                    affine.inverseSpread, affine.scale, affine.shift});
        context->saved_data["activation"] = static_cast<int64_t>(ending.activation);
        // A value moves the statistics only if they are the batch's own.
        context->saved_data["share"] =
            pass.usesBatchStatistics() ? 1 / static_cast<double>(mapsOf(input).rows()) : 0;
        context->saved_data["residual"] = ending.residual.defined();
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        std::array<at::Tensor, 8> saved;
        std::ranges::move(context->get_saved_variables(), saved.begin());
        const auto& [input, source, places, output, mean, inverseSpread, scale, shift] = saved;
        const at::Tensor incoming = channelsLast(gradients[0]);
        const kernels::Gradient gradient{
            .values = floats(incoming),
            .output = floats(output),
            .finish = {.scale = floats(scale),
                       .shift = floats(shift),
                       .activation = static_cast<Activation>(context->saved_data["activation"].toInt())}};
        const variable_list sums = moments(source, mean, gradient);
        const at::Tensor ofWeight = sums[1] * inverseSpread;

        const at::Tensor pull = scale * -context->saved_data["share"].toDouble();
        const at::Tensor ofValue = pull * ofWeight * inverseSpread;
        const at::Tensor constant = pull * sums[0] - ofValue * mean;
        const kernels::Blend blend{
            .ofGradient = floats(scale), .ofValue = floats(ofValue), .constant = floats(constant)};
        const at::Tensor ofInput = at::empty_like(input);
        const bool hasResidual = context->saved_data["residual"].toBool();
        const at::Tensor passed = hasResidual && output.defined() ? at::empty_like(input) : at::Tensor();
        if (places.defined()) {
            own(input.size(1))
                .blendPicked(activationsOf(input), gradient, floats(places), blend, floats(ofInput));
        } else {
            own(input.size(1)).blend(activationsOf(input), gradient, blend, floats(ofInput), floats(passed));
        }
        return {ofInput, ofWeight, sums[0], hasResidual && !passed.defined() ? incoming : passed, {}, {}, {}};
    }
};

Ending laidOut(Ending ending) {
    ending.residual = channelsLast(ending.residual);
    return ending;
}

} // namespace
} // namespace operators

at::Tensor normalise(const at::Tensor& input, const Norm& norm, const Ending& ending, const Pass& pass) {
    using namespace operators;
    if (input.dim() == 4 && suitsKernels(input, input.size(1))) {
        const Ending ready = laidOut(ending);
        return FusedNorm::apply(channelsLast(input), norm.weight, norm.bias,
                                ending.residual.defined() ? std::optional(ready.residual) : std::nullopt,
                                norm, ready, pass);
    }
    at::Tensor output = at::batch_norm(input, norm.weight, norm.bias, norm.mean, norm.variance,
                                       pass.usesBatchStatistics(), pass.normMomentum, normEpsilon, true);
    output = activated(ending.residual.defined() ? output.add_(ending.residual) : output, ending.activation);
    return ending.pool ? maxPooled(output) : output;
}

at::Tensor convolveAndNormalise(const at::Tensor& input, const ConvFilter& filter, const Norm& norm,
                                const Ending& ending, const Pass& pass) {
    using namespace operators;
    if (pass.packed != nullptr && !ending.pool && suitsKernels(input, filter.weight.size(0))) {
        const at::Tensor& both = pass.packed->formOf(norm.weight, {}, [&] {
            const Affine affine(norm, norm.mean, norm.variance);
            return at::cat({affine.scale, affine.shift});
        });
        const at::Tensor residual = channelsLast(ending.residual);
        at::Tensor output = convolvePacked(input, filter,
                                           {.scale = floats(both),
                                            .shift = floats(both) + norm.weight.numel(),
                                            .residual = floats(residual),
                                            .activation = ending.activation},
                                           *pass.packed);
        if (output.defined()) {
            return output;
        }
    }
    return normalise(convolve(input, filter, pass), norm, ending, pass);
}

at::Tensor activated(const at::Tensor& input, Activation activation) {
    switch (activation) {
    case Activation::Relu:
        return input.relu_();
    case Activation::HardSwish:
        return at::hardswish(input);
    case Activation::Swish:
        return at::silu(input);
    case Activation::Gelu:
        return at::gelu(input);
    case Activation::None:
        break;
    }
    return input;
}

at::Tensor maxPooled(const at::Tensor& input) {
    return at::max_pool2d(input, 3, 2, 1);
}

} // namespace pupil
