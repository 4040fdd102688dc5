#pragma once

#include "core/task/prediction.h"
#include "core/task/predictor.h"
#include "core/tasks/detect/card.h"
#include "core/tasks/detect/review.h"

namespace pupil {

class DetectionNetwork;

struct Detections {
    QList<Prediction> answers; ///< With no labels.
    QList<Unreadable> unreadable;
};

/// A trained model that finds objects. Copies share their weights.
class Detector : public Predictor {
public:
    Detector(const QByteArray& fileBytes, const QString& device);

    [[nodiscard]] const DetectorCard& card() const { return m_card; }
    [[nodiscard]] Detector withThreshold(double threshold) const;
    [[nodiscard]] bool hasWeightsOf(const Detector& other) const { return m_network == other.m_network; }

    /// The boxes that score so much, whatever the threshold. `paths` may be folders. Throws an Error if no
    /// image can be read.
    [[nodiscard]] Detections detect(const QStringList& paths, double least, Job& job) const;
    /// With only the boxes that reach the threshold, and their counts as its labels.
    [[nodiscard]] Prediction counted(Prediction answer) const;
    /// On a split, or on all that it has not learnt from. Throws an Error if that has no object.
    [[nodiscard]] ObjectReview review(const Dataset& dataset, std::optional<Split> split, Job& job) const;
    /// The same for any data, once it has found out which images it has learnt from.
    [[nodiscard]] ObjectReview review(DataSource& source, std::optional<Split> split) const;

    [[nodiscard]] const TaskDefinition& task() const override;
    void save(const QString& path) const override;
    void locate(const QString& path) override;
    void adjust(const AnswerOptions& options) override;
    [[nodiscard]] Evaluation validate(const TrainingData& data, const QByteArray& known,
                                      Job& job) const override;
    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const override;
    [[nodiscard]] Summary predict(const PredictRequest& request, Job& job) const override;
    [[nodiscard]] Summary exportTo(const ExportRequest& request, Job& job) const override;
    [[nodiscard]] std::unique_ptr<ImageReader> imageReader() const override;

private:
    class Reader;

    DetectorCard m_card;
    std::shared_ptr<DetectionNetwork> m_network;
};

} // namespace pupil
