#pragma once

// Networks as plain values, for code that must not see LibTorch.

#include "core/base/choice.h"
#include "core/hub/hub.h"

#include <array>
#include <span>

namespace pupil {

enum class Head { ConcatPool, Plain };

inline constexpr std::array headChoices{
    Choice{Head::ConcatPool, "concat", QT_TR_NOOP("Concat pooling, two layers")},
    Choice{Head::Plain, "plain", QT_TR_NOOP("Average pooling, one layer")},
};

inline constexpr int smallestSize = 8;
inline constexpr int largestSize = 2048;

struct Body;

struct Backbone {
    const char* key;
    const char* title;
    HubWeights weights;
    int trainingBytesPerPixel; ///< Roughly what the backward pass keeps, per pixel of a batch.
    Body (*build)();
};

[[nodiscard]] std::span<const Backbone> backbones();
[[nodiscard]] const Backbone& backboneNamed(const QString& key); ///< Throws an Error if there is none.

struct Architecture {
    QString backbone = "resnet18";
    Head head = Head::ConcatPool;
    int outputs = 2;
};

struct StageSummary {
    QString name;
    QString output; ///< Its shape for one picture, such as "64 x 56 x 56".
    int group = 0;  ///< Which learning rate it gets.
    qint64 parameters = 0;
    qint64 trainedWhenFrozen = 0;
};

[[nodiscard]] QList<StageSummary> summarise(const Architecture& architecture, int size);

} // namespace pupil
