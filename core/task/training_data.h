#pragma once

#include "core/dataset/dataset.h"
#include "core/jobs/job.h"

#include <memory>

namespace pupil {

class TrainingData;
using DataPointer = std::shared_ptr<const TrainingData>;

/// A split for cross-validation.
struct Folds {
    QList<QStringList> names; ///< Of the items that each fold holds out.
    std::function<DataPointer(int fold)>
        holdingOut; ///< With that fold for validation, and the others for training.
};

/// What a run learns from. It never changes, so labelling can go on meanwhile.
class TrainingData {
public:
    TrainingData() = default;
    TrainingData(const TrainingData&) = delete;
    TrainingData& operator=(const TrainingData&) = delete;
    virtual ~TrainingData() = default;

    [[nodiscard]] virtual QString source() const = 0; ///< Its folder or its file.
    [[nodiscard]] virtual SplitCounts counts() const = 0;
    [[nodiscard]] virtual QString fingerprint() const = 0;
    [[nodiscard]] virtual QString
    grouping() const = 0; ///< What its split keeps together, in words, if anything.
    [[nodiscard]] virtual QStringList classNames() const { return {}; } ///< Which reports do not redact.
    [[nodiscard]] virtual QByteArray
    snapshot(const QString& runPath) const = 0;          ///< For TaskDefinition::readData().
    virtual void requireUnchanged(Job& /*job*/) const {} ///< Of files that it reads only when it needs them.
    [[nodiscard]] virtual Folds folds(int count, Job& job) const; ///< By default it throws an Error.
    /// The flags of `pupil-cli train` that give this data again from its project or its source.
    [[nodiscard]] virtual QStringList arguments() const { return {}; }
    [[nodiscard]] virtual quint32 splitSeed() const = 0;
    /// Sentences for a paper on the data, and on its split or, if there are any, on so many folds.
    [[nodiscard]] virtual QStringList methods(int /*folds*/) const { return {}; }
};

} // namespace pupil
