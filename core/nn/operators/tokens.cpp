// Dense layers and attention.

#include "core/nn/operators/kernel_calls.h"

namespace pupil {
namespace operators {
namespace {

bool suitsInt8(const at::Tensor& weight) {
    return weight.size(0) % kernels::channelStep == 0 && weight.size(1) % kernels::channelStep == 0;
}

at::Tensor packedInt8(const at::Tensor& weight) {
    // Inputs with small weights are large, so the two share that out (Xiao and others, 2023).
    const at::Tensor sizes = weight.square().sum(0).sqrt_().sqrt_();
    const at::Tensor balance = sizes + (1e-3 * sizes.max() + 1e-10);
    const at::Tensor packed =
        at::zeros(kernels::packedInt8Floats(weight.size(0), weight.size(1)), at::kFloat);
    own(weight.size(1) / 4)
        .packInt8({.first = floats(weight),
                   .outputs = weight.size(0),
                   .depth = weight.size(1),
                   .outputStep = weight.stride(0),
                   .depthStep = 1},
                  floats(balance), floats(packed));
    return packed;
}

at::Tensor productInt8(const at::Tensor& column, const at::Tensor& weight, const kernels::Finish& finish,
                       PackedWeights& packed) {
    const at::Tensor output = emptyMaps(mapsOf(column), weight.size(0));
    const at::Tensor& bytes = packed.formOf(weight, {-1}, [&] { return packedInt8(weight); });
    const kernels::Kernels& variant = own(weight.size(1) / 4);
    variant.productInt8(activationsOf(column), floats(bytes), weight.size(0), kernels::fastestDots(variant),
                        finish, floats(output));
    return output;
}

kernels::Tokens tokensOf(const at::Tensor& tensor) {
    return {.first = floats(tensor),
            .count = tensor.size(1),
            .batchStep = tensor.stride(0),
            .tokenStep = tensor.stride(1)};
}

kernels::Attention attentionOf(const variable_list& parts, int64_t heads) {
    return {.batches = parts[0].size(0),
            .heads = heads,
            .headWidth = parts[0].size(2) / heads,
            .queries = tokensOf(parts[0]),
            .keys = tokensOf(parts[1]),
            .values = tokensOf(parts[2])};
}

struct OwnAttention : torch::autograd::Function<OwnAttention> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& queries, const at::Tensor& keys,
                              const at::Tensor& values, int64_t heads) {
        const at::Tensor output = at::empty(queries.sizes(), at::kFloat);
        const at::Tensor logTotals = at::empty({queries.size(0), heads, queries.size(1)}, at::kFloat);
        own(kernels::channelStep)
            .attend(attentionOf({queries, keys, values}, heads), floats(output), floats(logTotals));
        context->save_for_backward({queries, keys, values, output, logTotals});
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor incoming = gradients[0].contiguous();
        const auto like = [&](int part) { return at::empty(saved[part].sizes(), at::kFloat); };
        variable_list results{like(0), like(1), like(2), {}};
        own(kernels::channelStep)
            .attentionGradient(attentionOf(saved, saved[4].size(1)), {.output = floats(saved[3]),
                                                                      .logTotals = floats(saved[4]),
                                                                      .ofOutput = floats(incoming),
                                                                      .ofQueries = floats(results[0]),
                                                                      .ofKeys = floats(results[1]),
                                                                      .ofValues = floats(results[2])});
        return results;
    }
};

} // namespace
} // namespace operators

at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias,
                   Activation activation, const Pass& pass) {
    using namespace operators;
    if (!suitsKernels(input, weight.size(0)) ||
        (pass.packed == nullptr && input.numel() <= fewPixels * input.size(-1))) {
        return activated(at::linear(input, castFor(input, weight), castFor(input, bias)), activation);
    }
    const at::Tensor column = input.contiguous().view({1, -1, 1, input.size(-1)}).permute({0, 3, 1, 2});
    const ConvFilter filter{.weight = weight.unsqueeze(2).unsqueeze(3), .bias = bias};
    const kernels::Finish finish{.shift = floats(bias), .activation = activation};
    std::vector<int64_t> shape = input.sizes().vec();
    shape.back() = weight.size(0);
    const auto asRows = [&](const at::Tensor& output) { return output.permute({0, 2, 3, 1}).view(shape); };
    if (pass.packed == nullptr) {
        return activated(asRows(convolve(column, filter, pass)), activation);
    }
    return asRows(pass.allowsInt8 && suitsInt8(weight)
                      ? productInt8(column, weight, finish, *pass.packed)
                      : convolvePacked(column, filter, finish, *pass.packed));
}

at::Tensor attended(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                    int64_t heads) {
    using namespace operators;
    const auto suits = [](const at::Tensor& part) {
        return suitsKernels(part, kernels::channelStep) && part.stride(2) == 1;
    };
    if (queries.size(2) / heads % (at::GradMode::is_enabled() ? kernels::channelStep : 4) == 0 &&
        suits(queries) && suits(keys) && suits(values)) {
        return OwnAttention::apply(queries, keys, values, heads);
    }
    const auto byHead = [heads](const at::Tensor& all) {
        return all.unflatten(2, {heads, -1}).transpose(1, 2);
    };
    return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values))
        .transpose(1, 2)
        .flatten(2);
}

} // namespace pupil
