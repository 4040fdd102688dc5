#pragma once

#include "core/tasks/detect/card.h"
#include "core/vision/dense/object_model.h"

namespace pupil {

class DetectionNetwork;

/// A trained model that finds boxes.
class Detector : public ObjectModel {
public:
    Detector(const QByteArray& fileBytes, const QString& device);

    [[nodiscard]] const DetectorCard& card() const { return m_card; }
    [[nodiscard]] Description description() const override;
    [[nodiscard]] std::shared_ptr<const ObjectModel> atThreshold(double threshold) const override;
    [[nodiscard]] Evaluation judge(const ObjectReview& review, Job& job) const override;

    [[nodiscard]] const TaskDefinition& task() const override;
    void save(const QString& path) const override;
    void locate(const QString& path) override;
    void adjust(const AnswerOptions& options) override;

protected:
    [[nodiscard]] std::unique_ptr<ObjectFinder> finder() const override;
    [[nodiscard]] std::shared_ptr<const ObjectModel> withInt8Weights() const override;
    [[nodiscard]] CheckedOnnx checkedOnnx(const ExportRequest& request, Job& job) const override;

private:
    DetectorCard m_card;
    std::shared_ptr<DetectionNetwork> m_network;
};

} // namespace pupil
