#pragma once

#include "core/imaging/presized_cache.h"
#include "core/task/batches.h"
#include "core/vision/model_card.h"

#include <QDataStream>

#include <vector>

namespace pupil {

struct Example {
    QString file;
    QList<int> labels; ///< Positions among the model's classes.
    ContentHash hash = 0;
    int item = 0;     ///< Its position in Dataset::items.
    double value = 0; ///< In place of labels, for a model that predicts a number.
    int cluster = -1; ///< As in Item.
    int place = -1;   ///< Decides its augmentation, in place of its position in a set.
};

QDataStream& operator<<(QDataStream& stream, const Example& example);
QDataStream& operator>>(QDataStream& stream, Example& example);

/// The used items of a split, or with none all that a model may be measured on, without those whose classes
/// are all unknown to it. An accepted suggestion is an example only in training.
[[nodiscard]] QList<Example> examplesOf(const Dataset& dataset, const QStringList& classes,
                                        std::optional<Split> split);
/// The same for the images that have a number.
[[nodiscard]] QList<Example> numberedExamplesOf(const Dataset& dataset, std::optional<Split> split);
/// Those that the model's task makes of them.
[[nodiscard]] QList<Example> examplesFor(const Dataset& dataset, const ModelCard& card,
                                         std::optional<Split> split);

/// Up to `most` of them, shuffled.
[[nodiscard]] QList<Example> sampleOf(const QList<Example>& examples, int most, quint32 seed = 1);
/// What a class's images count for, so that rare classes weigh as much as common ones.
[[nodiscard]] double balancingWeight(const ClassInfo& info, const Dataset& dataset);

struct Batch {
    std::vector<cv::Mat> images; ///< Empty ones stand for those that were not wanted.
    QList<QList<int>> labels;
    QList<double> values;
    QList<double> ownShares; ///< After mixUp(): how much of each image is its own, and not the next one's.
    double decodeSeconds = 0;
    double augmentSeconds = 0;
};

/// Blends each image with the next, by a share from Beta(strength, strength). The strength is in (0, 1].
void mixUp(Batch& batch, double strength, Random random);

/// Turns examples into batches, from any number of threads. The cache never changes a batch.
class ImageSet {
public:
    /// With no budget, for images that are seen once, nothing is kept.
    ImageSet(QList<Example> examples, Pipeline pipeline, std::optional<qint64> memoryBudget);

    [[nodiscard]] int size() const { return static_cast<int>(m_examples.size()); }
    [[nodiscard]] const QList<Example>& examples() const { return m_examples; }
    /// Shuffled anew each epoch. Depends on the arguments alone.
    /// It has all labels, but only the images at the positions that are `wanted`, if that is given.
    [[nodiscard]] Batch trainingBatch(std::uint64_t seed, qint64 step, int stepsPerEpoch,
                                      const std::function<bool(int position, int count)>& wanted = {});
    [[nodiscard]] cv::Mat image(int index);

private:
    void append(Batch& batch, int index, Random random);

    QList<Example> m_examples;
    Pipeline m_pipeline;
    std::optional<PresizedCache> m_cache;
    BatchOrder m_order{size()};
};

} // namespace pupil
