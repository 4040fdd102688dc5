#pragma once

#include "core/imaging/pipeline.h"

#include <QTemporaryFile>

#include <mutex>
#include <optional>
#include <vector>

namespace pupil {

/// Keeps presized images between epochs, for any number of threads: in memory up to a budget, and the
/// rest in a temporary file in the cache folder, which takes at most half of the free space. An image
/// that finds no room is simply not kept.
class PresizedCache {
public:
    PresizedCache(qsizetype count, qint64 memoryBudget) : m_entries(count), m_memoryLeft(memoryBudget) {}

    [[nodiscard]] std::optional<Presized> find(qsizetype index);
    void keep(qsizetype index, const Presized& image);

private:
    struct Entry {
        Presized image; ///< With no pixels if they are in the file.
        cv::Size size;
        int type = CV_8UC3;
        qint64 offset = -1;
    };

    [[nodiscard]] qint64 spill(const cv::Mat& pixels); ///< Where they went, or -1.

    std::mutex m_mutex;
    std::vector<Entry> m_entries;
    qint64 m_memoryLeft;
    QTemporaryFile m_file;
    qint64 m_fileEnd = 0;
    qint64 m_fileLimit = -1; ///< Until the file is first needed.
};

} // namespace pupil
