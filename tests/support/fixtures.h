#pragma once

#include "core/embeddings/features.h"
#include "core/metrics/class_evaluation.h"

#include <QTemporaryDir>

#include <opencv2/core.hpp>

namespace pupil::test {

/// A temporary folder that makes subfolders as they are needed. The members return the full path.
class Folder : public QTemporaryDir {
public:
    QString put(const QString& path, const QByteArray& bytes) const;
    QString put(const QString& path, const cv::Mat& rgb) const;
    /// `count` small noisy images of a colour, named `prefix` + number + ".png".
    /// The number and the `batch` decide the noise.
    void putColoured(const QString& prefix, int count, const cv::Scalar& colour, int batch = 0) const;
    void putRedAndBlue(int each) const; ///< In the folders red/ and blue/.
    [[nodiscard]] Dataset dataset(const DatasetRules& rules = {}) const;
};

/// A symbolic one, which QFile::link does not make on Windows. Skips the test where that is not allowed.
void makeLink(const QString& target, const QString& link);

[[nodiscard]] cv::Mat noise(cv::Size size, int seed);
[[nodiscard]] cv::Mat scene(int seed, cv::Size size = {160, 120}); ///< Coloured patches with sharp edges.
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
/// Each image as "path:labels", with "!" after it if it is excluded and "?" if it is missing.
[[nodiscard]] QStringList describe(const Dataset& dataset);
[[nodiscard]] QMap<QString, Split> splitsOf(const Dataset& dataset); ///< Of the used images.

/// Unit vectors scattered around one centre per kind, where `kindsOf` gives each item's kinds.
[[nodiscard]] Features scatter(const Dataset& dataset, const std::function<QList<int>(const Item&)>& kindsOf,
                               double spread, int width = 32);

/// Columns dose, colour, noise, price and verdict. The price is 100 x the dose, and 500 more for red. The
/// verdict is "high" if the dose is over 5, and else "low".
[[nodiscard]] QByteArray doseTable(int rows);
/// Users u0 to u39 and items i0 to i19. Even users give even items 4 and odd ones 2, and odd users the other
/// way round. Everyone gives i0 one more. Each user has left out some items.
[[nodiscard]] QByteArray tasteTable();

/// While it lives, a folder cannot be written to, not even by tests that run as root.
class ReadOnly {
public:
    explicit ReadOnly(QString folder);
    ReadOnly(const ReadOnly&) = delete;
    ReadOnly& operator=(const ReadOnly&) = delete;
    ~ReadOnly();

private:
    QString m_folder;
};

/// While it lives, no file can grow past a size, as on a disk that fills up.
class FullDisk {
public:
    explicit FullDisk(qint64 bytesPerFile);
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk();
};

} // namespace pupil::test
