#include "core/nn/operators/kernel_calls.h"

namespace pupil {
namespace operators {
namespace {

enum class Method { LibTorch, Winograd, Depthwise, Product };

kernels::Windows windowsOf(const at::Tensor& input, const ConvFilter& filter) {
    return {.input = activationsOf(input),
            .side = filter.weight.size(2),
            .stride = filter.stride,
            .padding = filter.padding};
}

Method methodFor(const at::Tensor& input, const ConvFilter& filter, bool isPacked) {
    const int64_t outputs = filter.weight.size(0);
    const int64_t inputs = input.size(1);
    const int64_t side = filter.weight.size(2);
    // What is too small for one window gets LibTorch's message.
    if (!suitsKernels(input, outputs) || std::min(input.size(2), input.size(3)) + 2 * filter.padding < side) {
        return Method::LibTorch;
    }
    const bool keepsSize = side % 2 == 1 && filter.padding == side / 2;
    if (filter.weight.size(1) != inputs) {
        return filter.weight.size(1) == 1 && outputs == inputs && keepsSize && side >= 3 && side <= 7 &&
                       filter.stride <= 2
                   ? Method::Depthwise
                   : Method::LibTorch;
    }
    const kernels::Maps maps = windowsOf(input, filter).maps();
    if (!isPacked && maps.rows() <= fewPixels) {
        return Method::LibTorch;
    }
    // A tile takes as many products as four pixels do directly.
    const bool suitsWinograd = side == 3 && keepsSize && filter.stride == 1 &&
                               inputs % kernels::channelStep == 0 && outputs % kernels::channelStep == 0 &&
                               std::max(inputs, outputs) <= kernels::channelLimit &&
                               9 * maps.rows() >= kernels::tilePoints * maps.tiles();
    return suitsWinograd ? Method::Winograd : Method::Product;
}

// Winograd.

at::Tensor winogradPoints(const kernels::Filter& filter) {
    const at::Tensor points = at::empty(kernels::packedFloats(filter.inputs, filter.outputs), at::kFloat);
    own(filter.outputs).pack(filter, floats(points));
    return points;
}

at::Tensor packedForward(const at::Tensor& weight) {
    return winogradPoints({.first = floats(weight),
                           .outputs = weight.size(0),
                           .inputs = weight.size(1),
                           .outputStep = weight.stride(0),
                           .inputStep = weight.stride(1),
                           .rowStep = weight.stride(2),
                           .columnStep = weight.stride(3)});
}

/// The input's gradient is a convolution too, with the filter mirrored and its channels swapped.
at::Tensor packedBackward(const at::Tensor& weight) {
    return winogradPoints({.first = floats(weight) + 2 * (weight.stride(2) + weight.stride(3)),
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
    own(outputs).convolve(convolutionOf(input, outputs), floats(points), finish, floats(output));
    return output;
}

at::Tensor winogradWeightGradient(const at::Tensor& input, const at::Tensor& gradient) {
    const kernels::Convolution convolution = convolutionOf(input, gradient.size(1));
    const int64_t parts = kernels::gradientParts(convolution);
    const at::Tensor sums = at::empty({parts, convolution.outputs, 3, 3, convolution.inputs}, at::kFloat);
    own(convolution.outputs).filterGradient(convolution, floats(gradient), floats(sums));
    return (parts > 1 ? sums.sum(0) : sums[0]).permute({0, 3, 1, 2});
}

// One product of all windows.

/// Outputs x depth.
at::Tensor matrixOf(const at::Tensor& weight) {
    return weight.permute({0, 2, 3, 1}).flatten(1);
}

at::Tensor packedProduct(const at::Tensor& matrix) {
    const at::Tensor packed = at::empty({kernels::paddedOutputs(matrix.size(0)), matrix.size(1)}, at::kFloat);
    own(matrix.size(0))
        .packProduct({.first = floats(matrix),
                      .outputs = matrix.size(0),
                      .depth = matrix.size(1),
                      .outputStep = matrix.stride(0),
                      .depthStep = matrix.stride(1)},
                     floats(packed));
    return packed;
}

at::Tensor product(const kernels::Windows& windows, const at::Tensor& packed, int64_t outputs,
                   const kernels::Finish& finish) {
    const at::Tensor output = emptyMaps(windows.maps(), outputs);
    own(outputs).product(windows, floats(packed), outputs, finish, floats(output));
    return output;
}

at::Tensor productInputGradient(const at::Tensor& input, const ConvFilter& filter,
                                const at::Tensor& gradient) {
    if (windowsOf(input, filter).arePixels() && suitsKernels(gradient, input.size(1))) {
        return product({.input = activationsOf(gradient)}, packedProduct(matrixOf(filter.weight).t()),
                       input.size(1), {});
    }
    return std::get<0>(at::convolution_backward(
        gradient, input, filter.weight, {}, {filter.stride, filter.stride}, {filter.padding, filter.padding},
        {1, 1}, false, {0, 0}, 1, {true, false, false}));
}

at::Tensor productWeightGradient(const kernels::Windows& windows, const at::Tensor& gradient) {
    const int64_t outputs = gradient.size(1);
    const int64_t parts = kernels::gradientParts(windows, outputs);
    const at::Tensor sums =
        at::empty({parts, outputs, windows.side, windows.side, windows.input.channels}, at::kFloat);
    own(outputs).productGradient(windows, floats(gradient), outputs, floats(sums));
    return (parts > 1 ? sums.sum(0) : sums[0]).permute({0, 3, 1, 2});
}

// Each channel by itself.

/// Side x side x channels.
at::Tensor tapsOf(const at::Tensor& weight) {
    return weight.select(1, 0).permute({1, 2, 0}).contiguous();
}

at::Tensor depthwise(const kernels::Windows& windows, const at::Tensor& taps, const kernels::Finish& finish) {
    const at::Tensor output = emptyMaps(windows.maps(), windows.input.channels);
    own(windows.input.channels).depthwise(windows, floats(taps), finish, floats(output));
    return output;
}

at::Tensor depthwiseInputGradient(const at::Tensor& input, const ConvFilter& filter,
                                  const at::Tensor& gradient) {
    const at::Tensor output = emptyMaps(mapsOf(input), input.size(1));
    const at::Tensor mirrored = tapsOf(filter.weight.flip({2, 3}));
    own(input.size(1))
        .depthwiseInputGradient(windowsOf(input, filter), floats(mirrored), floats(gradient), floats(output));
    return output;
}

at::Tensor depthwiseWeightGradient(const kernels::Windows& windows, const at::Tensor& gradient) {
    const int64_t bands = (gradient.size(2) + kernels::depthwiseBand - 1) / kernels::depthwiseBand;
    const at::Tensor sums =
        at::zeros({gradient.size(0) * bands, windows.side, windows.side, gradient.size(1)}, at::kFloat);
    own(gradient.size(1)).depthwiseFilterGradient(windows, floats(gradient), floats(sums));
    return sums.sum(0, true).permute({3, 0, 1, 2});
}

// Any of the three.

at::Tensor packedFor(Method method, const at::Tensor& weight) {
    if (method == Method::Winograd) {
        return packedForward(weight);
    }
    return method == Method::Depthwise ? tapsOf(weight) : packedProduct(matrixOf(weight));
}

at::Tensor convolveBy(Method method, const at::Tensor& input, const ConvFilter& filter,
                      const at::Tensor& packed, const kernels::Finish& finish) {
    if (method == Method::Winograd) {
        return winograd(input, packed, filter.weight.size(0), finish);
    }
    return method == Method::Depthwise
               ? depthwise(windowsOf(input, filter), packed, finish)
               : product(windowsOf(input, filter), packed, filter.weight.size(0), finish);
}

at::Tensor inputGradientBy(Method method, const at::Tensor& input, const ConvFilter& filter,
                           const at::Tensor& gradient) {
    if (method == Method::Winograd) {
        return winograd(gradient, packedBackward(filter.weight), input.size(1));
    }
    return (method == Method::Depthwise ? depthwiseInputGradient : productInputGradient)(input, filter,
                                                                                         gradient);
}

at::Tensor weightGradientBy(Method method, const at::Tensor& input, const ConvFilter& filter,
                            const at::Tensor& gradient) {
    if (method == Method::Winograd) {
        return winogradWeightGradient(input, gradient);
    }
    return (method == Method::Depthwise ? depthwiseWeightGradient
                                        : productWeightGradient)(windowsOf(input, filter), gradient);
}

struct OwnConvolution : torch::autograd::Function<OwnConvolution> {
    /// The weight and the bias are given twice: autograd sees only arguments that are tensors.
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& weight,
                              const std::optional<at::Tensor>& bias, const ConvFilter& filter,
                              Method method) {
        context->save_for_backward({input, weight});
        context->saved_data["how"] = std::vector{static_cast<int64_t>(method), filter.stride, filter.padding};
        context->saved_data["bias"] = bias.has_value();
        return convolveBy(method, input, filter, packedFor(method, weight), {.shift = floats(filter.bias)});
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const std::vector<int64_t> how = context->saved_data["how"].toIntVector();
        const auto method = static_cast<Method>(how[0]);
        const ConvFilter filter{.weight = saved[1], .stride = how[1], .padding = how[2]};
        const at::Tensor gradient = channelsLast(gradients[0]);
        const bool trainsBias = context->saved_data["bias"].toBool() && context->needs_input_grad(2);
        return {context->needs_input_grad(0) ? inputGradientBy(method, saved[0], filter, gradient)
                                             : at::Tensor(),
                context->needs_input_grad(1) ? weightGradientBy(method, saved[0], filter, gradient)
                                             : at::Tensor(),
                trainsBias ? gradient.permute({0, 2, 3, 1}).flatten(0, 2).sum(0) : at::Tensor(),
                {},
                {}};
    }
};

/// On small maps the time goes on reordering the filter and its gradient, which LibTorch's product reads and
/// writes in place.
bool isSmall(const at::Tensor& input, const ConvFilter& filter) {
    return input.is_cpu() && input.scalar_type() == at::kFloat && at::GradMode::is_enabled() &&
           filter.weight.requires_grad() && filter.weight.size(1) == input.size(1) &&
           filter.weight.size(2) == 3 && filter.padding == 1 &&
           windowsOf(input, filter).maps().rows() <= fewPixels;
}

at::Tensor byUnfolding(const at::Tensor& input, const ConvFilter& filter) {
    const at::Tensor windows =
        at::constant_pad_nd(input, {1, 1, 1, 1}).unfold(2, 3, filter.stride).unfold(3, 3, filter.stride);
    return at::linear(windows.permute({0, 2, 3, 4, 5, 1}).flatten(3), matrixOf(filter.weight), filter.bias)
        .permute({0, 3, 1, 2});
}

} // namespace

at::Tensor convolvePacked(const at::Tensor& input, const ConvFilter& filter, const kernels::Finish& finish,
                          PackedWeights& packed) {
    const Method method = methodFor(input, filter, true);
    if (method == Method::LibTorch) {
        return {};
    }
    return convolveBy(method, channelsLast(input), filter,
                      packed.formOf(filter.weight, {static_cast<int64_t>(method)},
                                    [&] { return packedFor(method, filter.weight); }),
                      finish);
}

} // namespace operators

at::Tensor convolve(const at::Tensor& input, const ConvFilter& filter, const Pass& pass) {
    using namespace operators;
    if (const Method method = methodFor(input, filter, pass.packed != nullptr); method != Method::LibTorch) {
        return pass.packed != nullptr
                   ? convolvePacked(input, filter, {.shift = floats(filter.bias)}, *pass.packed)
                   : OwnConvolution::apply(channelsLast(input), filter.weight,
                                           filter.bias.defined() ? std::optional(filter.bias) : std::nullopt,
                                           filter, method);
    }
    if (isSmall(input, filter)) {
        return byUnfolding(input, filter);
    }
    return at::conv2d(input, castFor(input, filter.weight), castFor(input, filter.bias), filter.stride,
                      filter.padding, 1, input.size(1) / filter.weight.size(1));
}

} // namespace pupil
