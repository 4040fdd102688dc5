// TIFF and DICOM files as instruments write them.
#pragma once

#include "tests/support/fixtures.h"

namespace pupil::test {

struct TiffContent {
    cv::Mat pixels; ///< Grey, RGB, or RGB with a fourth sample that is marked as alpha.
    QByteArray description;
    bool isReduced = false;
    int subdirectories = 0; ///< So many of the pages after it.
    int photometric = -1;
    double resolution = 0;
    int unit = 1;
    int tile = 0;
    int compression = 1; ///< None, or with tiles one of JPEG 2000's codes.
    cv::Size repeatedTo; ///< The page's size, if `pixels` is one tile that stands for all.
};
QString putTiff(const Folder& folder, const QString& path, const QList<TiffContent>& pages);

/// For each image, the attributes and the children of its Pixels. The file's own UUID is "urn:uuid:own".
[[nodiscard]] QByteArray omeOf(const QList<std::pair<QString, QString>>& images);

[[nodiscard]] QByteArray jpeg2000Of(const cv::Mat& pixels); ///< Lossless.

using DicomElements = QMap<quint32, QByteArray>;
[[nodiscard]] DicomElements dicomImage(const cv::Mat& grey);
[[nodiscard]] QByteArray wordBytes(const QList<quint16>& words);
[[nodiscard]] QByteArray dicomItems(const QList<DicomElements>& items); ///< The value of a sequence.
[[nodiscard]] QByteArray dicomOf(const DicomElements& elements);        ///< A file with implicit types.

} // namespace pupil::test
