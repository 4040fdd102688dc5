#pragma once

#include "core/tasks/segment/card.h"
#include "core/vision/dense/dense_task.h"

namespace pupil {

/// Outlines classes or single objects, from masks or strokes.
class SegmentTask : public DenseTask {
public:
    explicit SegmentTask(AnnotationKind kind);

    [[nodiscard]] Framing inputFor(const Settings& settings, const DataFacts& facts,
                                   const Exposure& exposure) const override;
    [[nodiscard]] Augmentation usualAugmentation() const override;

    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] Plan draft(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] Plan plan(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const override;
    [[nodiscard]] std::unique_ptr<Trainer> joinTrainer(const WorkerSetup& setup, Job& job) const override;
    [[nodiscard]] QStringList methods(const Plan& plan, FileNames names) const override;
    [[nodiscard]] std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                       const QString& device) const override;

private:
    static void addCard(Plan& plan, const SegmenterCard& card, bool isTimed, Job& job);
};

} // namespace pupil
