#pragma once

#include "core/dataset/dataset.h"
#include "core/training/config.h"

#include <QTemporaryDir>

#include <opencv2/core.hpp>

namespace pupil::test {

/// A temporary folder that makes subfolders as they are needed. The members return the full path.
class Folder : public QTemporaryDir {
public:
    QString put(const QString& path, const QByteArray& bytes) const;
    QString put(const QString& path, const cv::Mat& rgb) const;
    /// `count` small noisy pictures of a colour, named `prefix` + number + ".png".
    void putColoured(const QString& prefix, int count, const cv::Scalar& colour) const;
    void putRedAndBlue(int each) const; ///< In the folders red/ and blue/.
    [[nodiscard]] Dataset dataset(const DatasetRules& rules = {}) const;
};

[[nodiscard]] cv::Mat noise(cv::Size size, int seed);
[[nodiscard]] cv::Mat gradient(cv::Size size); ///< Red grows to the right and green downward.
[[nodiscard]] QByteArray encode(const cv::Mat& bgr, const char* extension,
                                const std::vector<int>& options = {});
[[nodiscard]] double meanDifference(const cv::Mat& a, const cv::Mat& b); ///< Infinite if their sizes differ.

struct TiffOptions {
    int orientation = 1;
    bool premultiplied = false;
    bool inks = false; ///< Four channels are CMYK.
};
/// Grey or RGB, with or without alpha, in 8 or 16 bits.
void writeTiff(const QString& path, const cv::Mat& pixels, const TiffOptions& options = {});
/// 9000 x 9000 RGBA: green on the left, transparent on the right.
void writeHugeTiff(const QString& path);

[[nodiscard]] Scan scanOf(const QStringList& paths); ///< Of files that need not exist.
[[nodiscard]] Dataset datasetOf(const QStringList& paths, const DatasetRules& rules = {});
[[nodiscard]] QStringList numbered(const QString& pattern, int count); ///< %1 counts from 1.
[[nodiscard]] QStringList classNames(const Dataset& dataset);

/// From scratch, on tiny pictures, for a few steps.
[[nodiscard]] TrainingConfig quickConfig();

/// While it lives, no file can grow past a size, as on a disk that fills up.
class FullDisk {
public:
    explicit FullDisk(qint64 bytesPerFile);
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk();
};

} // namespace pupil::test
