#pragma once

#include "core/task/predictor.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

class Dcgan;

inline constexpr const char* generateKey = "generate";
inline constexpr int gridSamples = 64;

struct GeneratorCard {
    int size = 32;
    bool isGrey = false;
};

[[nodiscard]] QJsonObject toMetadata(const GeneratorCard& card);

/// A trained generator. Each number stands for one of its images, which are 8-bit RGB. It runs on the CPU.
class ImageGenerator : public Predictor {
public:
    explicit ImageGenerator(const QByteArray& fileBytes);

    [[nodiscard]] const TaskDefinition& task() const override;
    void save(const QString& path) const override;
    void locate(const QString& path) override { m_path = path; }
    // It answers no questions, so these throw an Error.
    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const override;
    [[nodiscard]] Summary predict(const PredictRequest& request, Job& job) const override;

    [[nodiscard]] const GeneratorCard& card() const { return m_card; }

    [[nodiscard]] std::vector<cv::Mat> samples(qint64 first, int count, Job& job) const;
    /// From one sample to another in even steps, with both ends. Needs a count of at least 2.
    [[nodiscard]] std::vector<cv::Mat> between(qint64 from, qint64 to, int count, Job& job) const;

private:
    GeneratorCard m_card;
    std::shared_ptr<Dcgan> m_network;
    QString m_path;
};

/// In rows, as near to a square as may be unless the columns are given.
[[nodiscard]] cv::Mat gridOf(const std::vector<cv::Mat>& images, int columns = 0);

} // namespace pupil
