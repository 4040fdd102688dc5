#pragma once

#include "core/dataset/readiness.h"
#include "core/runs/subject.h"

namespace pupil {

/// What the tasks on a folder of pictures share.
class FolderSubject : public Subject {
public:
    explicit FolderSubject(Dataset dataset) : m_dataset(std::move(dataset)) {}

    [[nodiscard]] QString source() const override { return m_dataset.root; }
    [[nodiscard]] SplitCounts counts() const override { return m_dataset; }
    [[nodiscard]] QString fingerprint() const override;
    [[nodiscard]] QString grouping() const override;
    [[nodiscard]] QByteArray snapshot(const QString& runPath) const override;
    void requireUnchanged(Job& job) const override;
    [[nodiscard]] const Dataset& dataset() const { return m_dataset; }

private:
    Dataset m_dataset;
};

/// Gives pictures their classes, or a number.
class PictureSubject : public FolderSubject {
public:
    using FolderSubject::FolderSubject;

    [[nodiscard]] TaskKind task() const override { return TaskKind::Images; }
    [[nodiscard]] Setup plan(TrainingConfig config) const override;
    [[nodiscard]] bool runsOnXla(const TrainingConfig& config) const override;
    void fit(qint64 bytes, Setup& setup) const override;
    [[nodiscard]] std::unique_ptr<NetworkTask> makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                        Job& job, const EventSink& sink) const override;
    [[nodiscard]] Findings examine(const Model& model, const Outputs& known, Job& job) const override;

protected:
    /// The rest of plan(), once the pictures' roles are settled.
    [[nodiscard]] Setup planWith(const Dataset& dataset, TrainingConfig config,
                                 const Readiness& readiness) const;
};

[[nodiscard]] SubjectPointer generationSubject(const Dataset& dataset);
[[nodiscard]] SubjectPointer anomalySubject(const Dataset& dataset);

/// With Item::tunes on the training images that such a run holds back.
[[nodiscard]] Dataset withTuningImages(const Dataset& dataset, const TrainingConfig& config,
                                       const Recipe& recipe);
[[nodiscard]] DataFacts factsOf(const Dataset& dataset);

/// Splits the batches if they would not fit the memory of each worker, and says so. A card that runs out of
/// memory throws, but the system kills a process that fills its main memory.
/// By default a pixel takes what it does in the config's backbone.
void fitInto(qint64 bytes, Setup& setup, std::optional<int> bytesPerPixel = {});

/// `config` for training on from a model: unfrozen, with its shape, and with epochs and rate left open.
[[nodiscard]] TrainingConfig continuing(TrainingConfig config, const QString& modelPath);

/// For the drawn sample: from scratch, so that it needs no network, and small, so that it takes a minute.
[[nodiscard]] TrainingConfig sampleConfig();

} // namespace pupil
