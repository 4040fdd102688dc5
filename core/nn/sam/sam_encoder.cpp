#include "core/base/text.h"
#include "core/device/page_pool.h"
#include "core/device/precision.h"
#include "core/nn/more_layers.h"
#include "core/nn/sam/sam.h"

// Maps have the axes images, rows, columns and channels here.

namespace pupil {
namespace {

constexpr int64_t firstWidth = 96;
constexpr int64_t neckWidth = 256;

at::Tensor halvedMap(const at::Tensor& map) {
    const auto halved = [](const at::Tensor& values, int64_t axis) {
        return at::maximum(values.slice(axis, 0, {}, 2), values.slice(axis, 1, {}, 2));
    };
    return halved(halved(map, 1), 2);
}

at::Tensor inWindows(const at::Tensor& map, int64_t window) {
    const int64_t padding = (window - map.size(1) % window) % window;
    return (padding > 0 ? at::constant_pad_nd(map, {0, 0, 0, padding, 0, padding}) : map)
        .unflatten(2, {-1, window})
        .unflatten(1, {-1, window})
        .transpose(2, 3)
        .flatten(0, 2);
}

at::Tensor outOfWindows(const at::Tensor& windows, int64_t side) {
    const int64_t count = (side + windows.size(1) - 1) / windows.size(1);
    return windows.unflatten(0, {1, count, count})
        .transpose(2, 3)
        .flatten(3, 4)
        .flatten(1, 2)
        .slice(1, 0, side)
        .slice(2, 0, side);
}

} // namespace

SamEncoder::SamEncoder(const TensorMap& weights) {
    const NamedParts all(weights, "");
    const NamedParts parts = all.under("vision_encoder.backbone");
    m_patches = parts.filled(
        "patch_embed.projection",
        generalConvolution({.in = 3, .out = firstWidth, .kernel = 7, .stride = 4, .padding = 3}));
    m_places = (at::upsample_bicubic2d(parts.tensor("pos_embed", {1, firstWidth, 7, 7}), {side / 4, side / 4},
                                       false) +
                parts.tensor("pos_embed_window", {1, firstWidth, 8, 8}).tile({side / 32, side / 32}))
                   .permute({0, 2, 3, 1})
                   .contiguous();
    const std::array<int64_t, 4> depths{1, 2, 7, 2};
    const std::array<int64_t, 4> windows{8, 4, 14, 7};
    int number = 0;
    for (size_t stage = 0; stage < depths.size(); ++stage) {
        const int64_t width = firstWidth << stage;
        m_stages.emplace_back();
        for (int64_t i = 0; i < depths.at(stage); ++i, ++number) {
            const bool widens = stage > 0 && i == 0;
            const bool isGlobal = number == 5 || number == 7 || number == 9;
            const int64_t in = widens ? width / 2 : width;
            const NamedParts own = parts.under("blocks." + std::to_string(number));
            m_stages.back().push_back(
                {.heads = int64_t{1} << stage,
                 .window = isGlobal ? 0 : windows.at(widens ? stage - 1 : stage),
                 .firstNorm = own.filled("layer_norm1", layerNorm(in, 1e-6)),
                 .projections = own.filled("attn.qkv", dense(in, 3 * width)),
                 .output = own.filled("attn.proj", dense(width, width)),
                 .widening = widens ? own.filled("proj", dense(in, width)) : nullptr,
                 .secondNorm = own.filled("layer_norm2", layerNorm(width, 1e-6)),
                 .expansion = own.filled("mlp.proj_in", dense(width, 4 * width, Activation::Gelu)),
                 .contraction = own.filled("mlp.proj_out", dense(4 * width, width))});
        }
        m_neck.push_back(all.filled("vision_encoder.neck.convs." + std::to_string(3 - stage),
                                    generalConvolution({.in = width, .out = neckWidth})));
    }
    m_fine = all.filled("mask_decoder.conv_s0", generalConvolution({.in = neckWidth, .out = 32}));
    m_middle = all.filled("mask_decoder.conv_s1", generalConvolution({.in = neckWidth, .out = 64}));
    m_unprompted = all.tensor("no_memory_embedding", {1, 1, neckWidth}) +
                   all.tensor("prompt_encoder.no_mask_embed.weight", {1, neckWidth});
}

at::Tensor SamEncoder::Block::forward(const at::Tensor& map, const Pass& pass) const {
    const at::Tensor normalised = firstNorm->forward(map, pass);
    const at::Tensor residual = widening ? halvedMap(widening->forward(normalised, pass)) : map;
    const std::vector<at::Tensor> parts =
        projections->forward(window > 0 ? inWindows(normalised, window) : normalised, pass).chunk(3, 3);
    const at::Tensor queries = widening ? halvedMap(parts[0]) : parts[0];
    const at::Tensor mixed =
        attended(queries.flatten(1, 2), parts[1].flatten(1, 2), parts[2].flatten(1, 2), heads)
            .unflatten(1, queries.sizes().slice(1, 2));
    const at::Tensor sum =
        output->forward(window > 0 ? outOfWindows(mixed, residual.size(1)) : mixed, pass).add_(residual);
    return sum.add_(contraction->forward(expansion->forward(secondNorm->forward(sum, pass), pass), pass));
}

SamEmbedding SamEncoder::embed(const at::Tensor& image, Job& job) const {
    const at::NoGradGuard noGradients;
    const KeepPages pages;
    PackedWeights packed;
    const Pass pass{.packed = &packed, .allowsInt8 = int8IsAllowed()};
    at::Tensor map = m_patches->forward(image, pass).permute({0, 2, 3, 1}).add_(m_places);
    std::vector<at::Tensor> levels;
    constexpr int blocks = 12;
    for (int done = 0; const std::vector<Block>& stage : m_stages) {
        for (const Block& block : stage) {
            job.report(tr("Looking at the image"), done++, blocks);
            map = block.forward(map, pass);
        }
        levels.push_back(m_neck[levels.size()]->forward(map.permute({0, 3, 1, 2}), pass));
    }
    const at::Tensor coarse = levels[2] + at::upsample_nearest2d(levels[3], levels[2].sizes().slice(2));
    return {.tokens = (coarse.flatten(2).transpose(1, 2) + m_unprompted).contiguous(),
            .fine = m_fine->forward(levels[0], pass),
            .middle = m_middle->forward(levels[1], pass)};
}

} // namespace pupil
