#pragma once

#include "core/jobs/job.h"

#include <QJsonObject>

#include <opencv2/core/mat.hpp>

#include <memory>

namespace pupil {

class Dcgan;

inline constexpr int gridSamples = 64;

struct GeneratorCard {
    int size = 32;
    bool isGrey = false;
};

[[nodiscard]] QJsonObject toMetadata(const GeneratorCard& card);
[[nodiscard]] GeneratorCard
generatorCardFromMetadata(const QJsonObject& metadata); ///< Throws an Error if it is none.

/// A trained generator. Each number stands for one of its pictures, which are 8-bit RGB. It runs on the CPU.
/// Copies share it, and any thread may use one.
class PictureGenerator {
public:
    explicit PictureGenerator(const QByteArray& fileBytes);
    void save(const QString& path) const;
    [[nodiscard]] const GeneratorCard& card() const { return m_card; }

    [[nodiscard]] std::vector<cv::Mat> samples(qint64 first, int count, Job& job) const;
    /// From one sample to another in even steps, with both ends. Needs a count of at least 2.
    [[nodiscard]] std::vector<cv::Mat> between(qint64 from, qint64 to, int count, Job& job) const;

private:
    GeneratorCard m_card;
    std::shared_ptr<Dcgan> m_network;
};

/// In rows, as near to a square as may be unless the columns are given.
[[nodiscard]] cv::Mat gridOf(const std::vector<cv::Mat>& pictures, int columns = 0);

} // namespace pupil
