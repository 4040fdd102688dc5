#pragma once

// Networks as plain values, for code that must not see LibTorch.

#include "core/base/choice.h"
#include "core/hub/hub.h"
#include "core/nn/ensemble.h"

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace pupil {

enum class Head { ConcatPool, Plain };

inline constexpr std::array headChoices{
    Choice{Head::ConcatPool, "concat", QT_TR_NOOP("Concat pooling, two layers")},
    Choice{Head::Plain, "plain", QT_TR_NOOP("Average pooling, one layer")},
};

inline constexpr int smallestSize = 8;
inline constexpr int largestSize = 2048;
inline constexpr int largestGenerated = 256;

/// Each channel goes to the network as (value / 255 - mean) / deviation. The defaults are ImageNet's.
struct Normalisation {
    std::array<double, 3> mean{0.485, 0.456, 0.406};
    std::array<double, 3> deviation{0.229, 0.224, 0.225};
    bool operator==(const Normalisation&) const = default;
};

struct BackboneLayers;

struct Backbone {
    const char* key;
    const char* title;
    const char* timmName;
    HubWeights weights;
    const char* licence;       ///< Of those weights.
    qint64 parameters;         ///< Without a head.
    int trainingBytesPerPixel; ///< Roughly what the backward pass keeps, per pixel of a batch.
    double cost;               ///< What a budget is charged for an image, in passes of ResNet-18.
    BackboneLayers (*build)();
    Normalisation normalisation;
    bool isPlain = false; ///< It has no neck, and only the layers that are fused, which XLA can be given.
    int leastSize = smallestSize;
    int patch = 0; ///< The side of a transformer's patches.
    /// For fine-tuning, from the first layers to the head. Unset: the recipe's usual rates.
    std::optional<std::pair<double, double>> rates;
};

/// Lists the members of one family. Each file in families/ defines such a function.
using BackboneFamily = std::vector<Backbone>();

[[nodiscard]] std::span<const Backbone> backbones();
/// By its key or timm's name, whatever the punctuation. Throws an Error if there is none.
[[nodiscard]] const Backbone& backboneNamed(const QString& key);

[[nodiscard]] QString sizeText(const Backbone& backbone);
[[nodiscard]] Error unfitForXla();
void requireLargeEnough(int size, const Backbone& backbone); ///< Throws an Error otherwise.

/// What a head is given.
enum class Reading {
    Whole,   ///< The backbone's summary of an image.
    Tiles,   ///< The patches of a tile, from the middle of the backbone, where small things still show.
    Patches, ///< The same patches, to compare with normal ones.
};

struct Architecture {
    QString backbone = "resnet18";
    Head head = Head::ConcatPool;
    int outputs = 2;
    Reading reading = Reading::Whole; ///< With any other, `head` is not used.
    int passes = 1;    ///< So many inputs in a row are of one image, and their features are joined.
    Ensemble ensemble; ///< If it has members, they take the place of `backbone`, under a plain head.
};

/// How a model of ratings joins a user's factors with an item's.
enum class Filter { Dot, Neural };

inline constexpr std::array filterChoices{
    Choice{Filter::Dot, "dot", QT_TR_NOOP("Dot product")},
    Choice{Filter::Neural, "neural", QT_TR_NOOP("Neural")},
};

inline constexpr int factorLimit = 512;

struct StageSummary {
    QString name;
    QString output; ///< Its shape for one image, such as "64 x 56 x 56".
    int group = 0;  ///< Which learning rate it gets.
    qint64 parameters = 0;
    qint64 trainedWhenFrozen = 0;
};

[[nodiscard]] QList<StageSummary> summarise(const Architecture& architecture, int size, int height = 0);

} // namespace pupil
