#include "core/nn/more_layers.h"
#include "core/nn/sam/sam.h"

#include <numbers>

namespace pupil {
namespace {

constexpr int64_t tokenWidth = 256;
constexpr int64_t gridCells = 64;
constexpr int64_t maskCount = 4; ///< One for a clear prompt, and three for what a vague one may mean.

/// Of rows of x and y, as shares of the image.
at::Tensor wavesOf(const at::Tensor& places, const at::Tensor& frequencies) {
    const at::Tensor angles = (2 * places - 1).matmul(frequencies) * (2 * std::numbers::pi);
    return at::cat({angles.sin(), angles.cos()}, -1);
}

LayerPointer samPerceptron(const NamedParts& parts, int64_t hidden, int64_t out, bool hasMiddle) {
    const auto layers = std::make_shared<Sequence>();
    layers->add(parts.filled("proj_in", dense(tokenWidth, hidden)));
    layers->add(relu());
    if (hasMiddle) {
        layers->add(parts.filled("layers.0", dense(hidden, hidden)));
        layers->add(relu());
    }
    layers->add(parts.filled("proj_out", dense(hidden, out)));
    return layers;
}

LayerPointer enlarging(int64_t in, int64_t out) {
    return generalConvolution({.in = in, .out = out, .kernel = 2, .stride = 2, .transposed = true});
}

} // namespace

SamDecoder::Attention::Attention(const NamedParts& parts, int64_t inner)
    : layers{parts.filled("q_proj", dense(tokenWidth, inner)),
             parts.filled("k_proj", dense(tokenWidth, inner)),
             parts.filled("v_proj", dense(tokenWidth, inner)),
             parts.filled("o_proj", dense(inner, tokenWidth))} {}

at::Tensor SamDecoder::Attention::forward(const at::Tensor& queries, const at::Tensor& keys,
                                          const at::Tensor& values) const {
    constexpr int64_t heads = 8;
    return layers[3]->forward(attended(layers[0]->forward(queries, {}), layers[1]->forward(keys, {}),
                                       layers[2]->forward(values, {}), heads),
                              {});
}

SamDecoder::SamDecoder(const TensorMap& weights)
    : m_last({weights, "mask_decoder.transformer.final_attn_token_to_image."}, tokenWidth / 2) {
    const NamedParts all(weights, "");
    const NamedParts parts = all.under("mask_decoder");
    m_frequencies = all.tensor("prompt_encoder.shared_embedding.positional_embedding", {2, tokenWidth / 2});
    m_marks = all.tensor("prompt_encoder.point_embed.weight", {4, tokenWidth});
    m_noPoint = all.tensor("prompt_encoder.not_a_point_embed.weight", {1, tokenWidth});
    m_outputTokens = at::cat({parts.tensor("obj_score_token.weight", {1, tokenWidth}),
                              parts.tensor("iou_token.weight", {1, tokenWidth}),
                              parts.tensor("mask_tokens.weight", {maskCount, tokenWidth})});
    const at::Tensor along = (at::arange(gridCells, at::kFloat) + 0.5) / gridCells;
    m_places = wavesOf(at::cartesian_prod({along, along}).flip(1),
                       all.tensor("shared_image_embedding.positional_embedding", {2, tokenWidth / 2}));
    for (const char* name : {"transformer.layers.0", "transformer.layers.1"}) {
        const NamedParts own = parts.under(name);
        m_blocks.push_back(
            {.amongTokens = {own.under("self_attn"), tokenWidth},
             .toImage = {own.under("cross_attn_token_to_image"), tokenWidth / 2},
             .toTokens = {own.under("cross_attn_image_to_token"), tokenWidth / 2},
             .perceptron = samPerceptron(own.under("mlp"), 8 * tokenWidth, tokenWidth, false)});
        for (const char* norm : {"layer_norm1", "layer_norm2", "layer_norm3", "layer_norm4"}) {
            m_blocks.back().norms.push_back(own.filled(norm, layerNorm(tokenWidth, 1e-5)));
        }
    }
    m_lastNorm = parts.filled("transformer.layer_norm_final_attn", layerNorm(tokenWidth, 1e-5));
    m_firstEnlarging = parts.filled("upscale_conv1", enlarging(tokenWidth, 64));
    m_enlargedNorm = parts.filled("upscale_layer_norm", layerNorm(64, 1e-6, true));
    m_secondEnlarging = parts.filled("upscale_conv2", enlarging(64, 32));
    for (int i = 0; i < maskCount; ++i) {
        m_maskHeads.push_back(samPerceptron(parts.under("output_hypernetworks_mlps." + std::to_string(i)),
                                            tokenWidth, 32, true));
    }
    m_trustHead = samPerceptron(parts.under("iou_prediction_head"), tokenWidth, maskCount, true);
}

at::Tensor SamDecoder::tokensOf(const std::vector<Point>& points) const {
    std::vector tokens{m_outputTokens};
    for (const auto& [x, y, mark] : points) {
        const at::Tensor place = ((at::tensor({x, y}) + 0.5) / SamEncoder::side).to(at::kFloat).unsqueeze(0);
        tokens.push_back(wavesOf(place, m_frequencies) + m_marks[std::to_underlying(mark)]);
    }
    tokens.push_back(m_noPoint);
    return at::cat(tokens).unsqueeze(0);
}

at::Tensor SamDecoder::maskOf(const SamEmbedding& image, const std::vector<Point>& points) const {
    const at::NoGradGuard noGradients;
    const at::Tensor prompt = tokensOf(points);
    at::Tensor tokens = prompt;
    at::Tensor cells = image.tokens;
    for (const Block& block : m_blocks) {
        const at::Tensor placed = tokens + prompt;
        const at::Tensor placedCells = cells + m_places;
        tokens = &block == m_blocks.data() ? block.amongTokens.forward(tokens, tokens, tokens)
                                           : tokens + block.amongTokens.forward(placed, placed, tokens);
        tokens = block.norms[0]->forward(tokens, {});
        tokens =
            block.norms[1]->forward(tokens + block.toImage.forward(tokens + prompt, placedCells, cells), {});
        tokens = block.norms[2]->forward(tokens + block.perceptron->forward(tokens, {}), {});
        cells = block.norms[3]->forward(
            block.toTokens.forward(placedCells, tokens + prompt, tokens).add_(cells), {});
    }
    tokens = m_lastNorm->forward(tokens + m_last.forward(tokens + prompt, cells + m_places, cells), {})[0];

    at::Tensor map =
        m_firstEnlarging->forward(cells.unflatten(1, {gridCells, gridCells}).permute({0, 3, 1, 2}), {})
            .add_(image.middle);
    map = at::gelu(
              m_secondEnlarging->forward(at::gelu(m_enlargedNorm->forward(map, {})), {}).add_(image.fine))[0]
              .permute({1, 2, 0});
    const auto maskNumbered = [&](int64_t number) {
        return map.matmul(m_maskHeads[number]->forward(tokens[2 + number], {}));
    };
    if (points.size() > 1) {
        // The mask for a clear prompt counts unless a small change of the limit would move much of its edge.
        const at::Tensor mask = maskNumbered(0);
        if ((mask > 0.05).sum().item<double>() >= 0.98 * (mask > -0.05).sum().item<double>()) {
            return mask;
        }
    }
    return maskNumbered(1 + m_trustHead->forward(tokens[1], {}).slice(0, 1).argmax().item<int64_t>());
}

} // namespace pupil
