#include "core/nn/operators.h"

#include "core/nn/kernels/kernels.h"

#include <torch/csrc/autograd/custom_function.h>

namespace pupil {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

const kernels::Kernels& own() {
    return *kernels::forThisProcessor();
}

bool suitsKernels(const at::Tensor& maps) {
    return kernels::forThisProcessor() != nullptr && maps.is_cpu() && maps.scalar_type() == at::kFloat &&
           maps.dim() == 4 && maps.size(1) % kernels::channelStep == 0;
}

at::Tensor channelsLast(const at::Tensor& maps) {
    return maps.defined() ? maps.contiguous(at::MemoryFormat::ChannelsLast) : maps;
}

float* floats(const at::Tensor& tensor) {
    return tensor.defined() ? tensor.data_ptr<float>() : nullptr;
}

kernels::Maps mapsOf(const at::Tensor& maps) {
    return {.count = maps.size(0), .height = maps.size(2), .width = maps.size(3)};
}

kernels::Activations activationsOf(const at::Tensor& maps) {
    return {.maps = mapsOf(maps), .channels = maps.size(1), .values = floats(maps)};
}

at::Tensor emptyMaps(const kernels::Maps& maps, int64_t channels) {
    return at::empty({maps.count, channels, maps.height, maps.width}, at::kFloat,
                     at::MemoryFormat::ChannelsLast);
}

// Convolution.

bool suitsWinograd(const at::Tensor& input, const at::Tensor& weight, int64_t stride, const Pass& pass) {
    if (!suitsKernels(input) || stride != 1 || weight.size(2) != 3 ||
        weight.size(0) % kernels::channelStep != 0 ||
        std::max(weight.size(0), weight.size(1)) > kernels::channelLimit) {
        return false;
    }
    const kernels::Maps maps = mapsOf(input);
    // A tile takes as many products as four pixels do directly, and few pixels do not repay the packing.
    constexpr int64_t fewPixels = 100;
    return 9 * maps.rows() >= kernels::tilePoints * maps.tiles() &&
           (pass.packed != nullptr || maps.rows() > fewPixels);
}

at::Tensor packed(const kernels::Filter& filter) {
    const at::Tensor points = at::empty(kernels::packedFloats(filter.inputs, filter.outputs), at::kFloat);
    own().pack(filter, floats(points));
    return points;
}

at::Tensor packedForward(const at::Tensor& weight) {
    return packed({.first = floats(weight),
                   .outputs = weight.size(0),
                   .inputs = weight.size(1),
                   .outputStep = weight.stride(0),
                   .inputStep = weight.stride(1),
                   .rowStep = weight.stride(2),
                   .columnStep = weight.stride(3)});
}

/// The input's gradient is a convolution too, with the filter mirrored and its channels swapped.
at::Tensor packedBackward(const at::Tensor& weight) {
    return packed({.first = floats(weight) + 2 * (weight.stride(2) + weight.stride(3)),
                   .outputs = weight.size(1),
                   .inputs = weight.size(0),
                   .outputStep = weight.stride(1),
                   .inputStep = weight.stride(0),
                   .rowStep = -weight.stride(2),
                   .columnStep = -weight.stride(3)});
}

kernels::Convolution convolutionOf(const at::Tensor& input, int64_t outputs) {
    return {.maps = mapsOf(input), .inputs = input.size(1), .outputs = outputs, .input = floats(input)};
}

at::Tensor winograd(const at::Tensor& input, const at::Tensor& points, int64_t outputs,
                    const kernels::Finish& finish = {}) {
    const at::Tensor output = emptyMaps(mapsOf(input), outputs);
    own().convolve(convolutionOf(input, outputs), floats(points), finish, floats(output));
    return output;
}

at::Tensor weightGradient(const at::Tensor& input, const at::Tensor& gradient) {
    const kernels::Convolution convolution = convolutionOf(input, gradient.size(1));
    const int64_t parts = kernels::gradientParts(convolution);
    const at::Tensor sums = at::empty({parts, convolution.outputs, 3, 3, convolution.inputs}, at::kFloat);
    own().filterGradient(convolution, floats(gradient), floats(sums));
    return (parts > 1 ? sums.sum(0) : sums[0]).permute({0, 3, 1, 2});
}

struct Winograd : torch::autograd::Function<Winograd> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& weight) {
        context->save_for_backward({input, weight});
        return winograd(input, packedForward(weight), weight.size(0));
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor gradient = channelsLast(gradients[0]);
        return {context->needs_input_grad(0) ? winograd(gradient, packedBackward(saved[1]), saved[1].size(1))
                                             : at::Tensor(),
                context->needs_input_grad(1) ? weightGradient(saved[0], gradient) : at::Tensor()};
    }
};

/// On small maps oneDNN spends its time reordering the filter and its gradient, which a product reads and
/// writes in place.
bool suitsProduct(const at::Tensor& input, const at::Tensor& weight, int64_t stride) {
    constexpr int64_t fewPixels = 128;
    return suitsKernels(input) && at::GradMode::is_enabled() && weight.requires_grad() &&
           weight.size(2) == 3 && mapsOf(input).rows() <= fewPixels * stride * stride;
}

at::Tensor byProduct(const at::Tensor& input, const at::Tensor& weight, int64_t stride) {
    const at::Tensor windows =
        at::constant_pad_nd(input, {1, 1, 1, 1}).unfold(2, 3, stride).unfold(3, 3, stride);
    return at::linear(windows.permute({0, 2, 3, 4, 5, 1}).flatten(3), weight.permute({0, 2, 3, 1}).flatten(1))
        .permute({0, 3, 1, 2});
}

// Batch norm.

/// A norm as value * scale + shift.
struct Affine {
    Affine(const Norm& norm, const at::Tensor& mean, const at::Tensor& variance)
        : inverseSpread((variance + normEpsilon).rsqrt_()), scale(norm.weight * inverseSpread),
          shift(norm.bias - mean * scale) {}

    [[nodiscard]] kernels::Finish then(const Ending& ending) const {
        return {.scale = floats(scale),
                .shift = floats(shift),
                .residual = floats(ending.residual),
                .relu = ending.relu};
    }

    at::Tensor inverseSpread;
    at::Tensor scale;
    at::Tensor shift;
};

/// See Kernels::moments.
variable_list moments(const at::Tensor& maps, const at::Tensor& centre, const kernels::Gradient& gradient) {
    const int64_t groups = (mapsOf(maps).rows() + kernels::rowsPerSum - 1) / kernels::rowsPerSum;
    const at::Tensor sums = at::zeros({groups, 2, maps.size(1)}, at::kFloat);
    own().moments(activationsOf(maps), floats(centre), gradient, floats(sums));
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
    own().pick(activationsOf(maps), floats(affine.scale), floats(values), floats(places));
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
        own().finish(activationsOf(source), affine.then(ending), floats(output));
        context->save_for_backward({input, source, places, ending.relu ? output : at::Tensor(), statistics[0],
                                    affine.inverseSpread, affine.scale});
        // A value moves the statistics only if they are the batch's own.
        context->saved_data["share"] =
            pass.usesBatchStatistics() ? 1 / static_cast<double>(mapsOf(input).rows()) : 0;
        context->saved_data["residual"] = ending.residual.defined();
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        std::array<at::Tensor, 7> saved;
        std::ranges::move(context->get_saved_variables(), saved.begin());
        const auto& [input, source, places, output, mean, inverseSpread, scale] = saved;
        const at::Tensor incoming = channelsLast(gradients[0]);
        const kernels::Gradient gradient{.values = floats(incoming), .output = floats(output)};
        const variable_list sums = moments(source, mean, gradient);
        const at::Tensor ofWeight = sums[1] * inverseSpread;

        const at::Tensor pull = scale * -context->saved_data["share"].toDouble();
        const at::Tensor ofValue = pull * ofWeight * inverseSpread;
        const at::Tensor constant = pull * sums[0] - ofValue * mean;
        const kernels::Blend blend{
            .ofGradient = floats(scale), .ofValue = floats(ofValue), .constant = floats(constant)};
        const at::Tensor ofInput = at::empty_like(input);
        const at::Tensor ofResidual =
            context->saved_data["residual"].toBool() ? at::empty_like(input) : at::Tensor();
        if (places.defined()) {
            own().blendPicked(activationsOf(input), gradient, floats(places), blend, floats(ofInput));
        } else {
            own().blend(activationsOf(input), gradient, blend, floats(ofInput), floats(ofResidual));
        }
        return {ofInput, ofWeight, sums[0], ofResidual, {}, {}, {}};
    }
};

Ending channelsLast(Ending ending) {
    ending.residual = channelsLast(ending.residual);
    return ending;
}

const at::Tensor& prepacked(const at::Tensor& weight, PackedWeights& packed) {
    at::Tensor& points = packed[weight.const_data_ptr()];
    if (!points.defined()) {
        points = packedForward(weight);
    }
    return points;
}

} // namespace

at::Tensor convolve(const at::Tensor& input, const at::Tensor& weight, int64_t stride, const Pass& pass) {
    if (suitsWinograd(input, weight, stride, pass)) {
        return Winograd::apply(channelsLast(input), weight);
    }
    return suitsProduct(input, weight, stride)
               ? byProduct(input, weight, stride)
               : at::conv2d(input, weight.to(input.scalar_type()), {}, stride, weight.size(2) / 2);
}

at::Tensor normalise(const at::Tensor& input, const Norm& norm, const Ending& ending, const Pass& pass) {
    if (suitsKernels(input)) {
        const Ending laidOut = channelsLast(ending);
        return FusedNorm::apply(channelsLast(input), norm.weight, norm.bias,
                                ending.residual.defined() ? std::optional(laidOut.residual) : std::nullopt,
                                norm, laidOut, pass);
    }
    const at::Tensor output =
        at::batch_norm(input, norm.weight, norm.bias, norm.mean, norm.variance, pass.usesBatchStatistics(),
                       pass.normMomentum, normEpsilon, true);
    if (ending.residual.defined()) {
        output.add_(ending.residual);
    }
    if (ending.relu) {
        output.relu_();
    }
    return ending.pool ? maxPooled(output) : output;
}

at::Tensor convolveAndNormalise(const at::Tensor& input, const at::Tensor& weight, int64_t stride,
                                const Norm& norm, const Ending& ending, const Pass& pass) {
    if (pass.packed == nullptr || ending.pool || !suitsWinograd(input, weight, stride, pass)) {
        return normalise(convolve(input, weight, stride, pass), norm, ending, pass);
    }
    return winograd(channelsLast(input), prepacked(weight, *pass.packed), weight.size(0),
                    Affine(norm, norm.mean, norm.variance).then(channelsLast(ending)));
}

at::Tensor maxPooled(const at::Tensor& input) {
    return at::max_pool2d(input, 3, 2, 1);
}

} // namespace pupil
