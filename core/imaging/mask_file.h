// Images whose values are numbers or colours that stand for something, and must never be blended.
#pragma once

#include <QList>
#include <QString>

#include <opencv2/core/mat.hpp>

namespace pupil {

struct MaskFile {
    cv::Mat values;          ///< Whole numbers, upright.
    bool areColours = false; ///< They are 0xRRGGBB.
    QList<int> palette;      ///< The colour of each number, if the file has some that are not grey.
};

[[nodiscard]] MaskFile readMaskFile(const QString& path); ///< With values of 32 bits. Throws an Error.
/// A PNG. Colours have 32 bits, a palette's numbers 8, and others 8 or 16.
[[nodiscard]] QByteArray encodeMask(const MaskFile& mask);

} // namespace pupil
