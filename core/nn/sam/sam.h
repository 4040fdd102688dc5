// Segment Anything 2.1, tiny (Ravi and others, 2024), for single images. The weights have the names that
// transformers gives them.
#pragma once

#include "core/jobs/job.h"
#include "core/nn/operators.h"

namespace pupil {

/// Layers and tensors under the names that a file has for them.
class NamedParts {
public:
    NamedParts(const TensorMap& weights, std::string prefix)
        : m_weights(weights), m_prefix(std::move(prefix)) {}

    [[nodiscard]] NamedParts under(const std::string& name) const {
        return {m_weights, m_prefix + name + '.'};
    }
    // These throw an Error if the weights do not fit.
    [[nodiscard]] LayerPointer filled(const std::string& name, const LayerPointer& layer) const;
    [[nodiscard]] at::Tensor tensor(const std::string& name, at::IntArrayRef shape) const;

private:
    const TensorMap& m_weights;
    std::string m_prefix;
};

/// All that the decoder needs of an image.
struct SamEmbedding {
    at::Tensor tokens; ///< 1 x 4096 x 256.
    at::Tensor fine;   ///< A map of 256 x 256.
    at::Tensor middle; ///< One of 128 x 128.
};

/// The Hiera backbone, and its neck.
class SamEncoder {
public:
    static constexpr int64_t side = 1024;

    explicit SamEncoder(const TensorMap& weights);
    [[nodiscard]] SamEmbedding embed(const at::Tensor& image,
                                     Job& job) const; ///< Normalised RGB, 1 x 3 x side x side.

private:
    struct Block {
        int64_t heads = 1;
        int64_t window = 0; ///< 0 for all of the map.
        LayerPointer firstNorm;
        LayerPointer projections;
        LayerPointer output;
        LayerPointer widening; ///< Only in a stage's first block, which halves the map.
        LayerPointer secondNorm;
        LayerPointer expansion;
        LayerPointer contraction;

        [[nodiscard]] at::Tensor forward(const at::Tensor& map, const Pass& pass) const;
    };

    LayerPointer m_patches;
    at::Tensor m_places;
    std::vector<std::vector<Block>> m_stages;
    std::vector<LayerPointer> m_neck; ///< The finest first.
    LayerPointer m_fine;
    LayerPointer m_middle;
    at::Tensor m_unprompted; ///< What says that there is neither an earlier frame nor a mask.
};

/// The prompt encoder and the mask decoder.
class SamDecoder {
public:
    enum class Mark { Outside, Inside, TopLeft, BottomRight };
    struct Point {
        double x = 0; ///< With `y`, in the encoder's input.
        double y = 0;
        Mark mark = Mark::Inside;
    };

    explicit SamDecoder(const TensorMap& weights);
    /// The logits of the mask that it trusts most, as 256 x 256. A box's corners come last.
    [[nodiscard]] at::Tensor maskOf(const SamEmbedding& image, const std::vector<Point>& points) const;

private:
    struct Attention {
        Attention(const NamedParts& parts, int64_t inner);
        [[nodiscard]] at::Tensor forward(const at::Tensor& queries, const at::Tensor& keys,
                                         const at::Tensor& values) const;

        std::array<LayerPointer, 4> layers; ///< For the queries, the keys, the values and the output.
    };
    struct Block {
        Attention amongTokens;
        Attention toImage;
        Attention toTokens;
        LayerPointer perceptron;
        std::vector<LayerPointer> norms;
    };

    [[nodiscard]] at::Tensor tokensOf(const std::vector<Point>& points) const;

    at::Tensor m_frequencies;
    at::Tensor m_marks;
    at::Tensor m_noPoint;
    at::Tensor m_outputTokens;
    at::Tensor m_places;
    std::vector<Block> m_blocks;
    Attention m_last;
    LayerPointer m_lastNorm;
    LayerPointer m_firstEnlarging;
    LayerPointer m_enlargedNorm;
    LayerPointer m_secondEnlarging;
    std::vector<LayerPointer> m_maskHeads;
    LayerPointer m_trustHead;
};

} // namespace pupil
