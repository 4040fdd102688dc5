// Which directories of a TIFF hold which slice, channel and time.
#pragma once

#include "core/imaging/series.h"
#include "core/imaging/tiff_file.h"

#include <QHash>

#include <functional>

namespace pupil::codec {

struct TiffPlane {
    toff_t directory = 0; ///< 0 for a plane that was not recorded.
    int channel = 0;      ///< Within the directory.
    qint64 shift = 0;     ///< As for TiffFile::turnTo().
};

struct TiffSeries {
    Series axes;
    toff_t first = 0;   ///< The directory that tells its size and kind.
    toff_t deepest = 0; ///< The one with the most bits, where they may differ.
    int pages = 1;      ///< More only where pages with no stated axis are the channels.
    std::function<TiffPlane(int z, int c, int t)> planeAt;
    /// For a directory, those that may be its smaller levels, besides its subdirectories.
    QHash<toff_t, QList<toff_t>> reductions;
};

// Each takes the file's directories, and gives no series if the file does not describe itself in that way.
[[nodiscard]] QList<TiffSeries> omeSeries(TiffFile& tiff, const QList<toff_t>& directories);
/// ImageJ, tifffile, Zeiss LSM and MetaMorph.
[[nodiscard]] QList<TiffSeries> stackSeries(TiffFile& tiff, const QList<toff_t>& directories);

/// Of any TIFF: its pages of one size are the channels of a series. With `isLiteral`, all pages are.
[[nodiscard]] QList<TiffSeries> pageSeries(TiffFile& tiff, const QList<toff_t>& directories, bool isLiteral);

/// None for a unit that is no length.
[[nodiscard]] std::optional<double> inMicrometres(double length, const QString& unit);
/// From the current directory's resolution or map scale, unless that is only a size for printing.
[[nodiscard]] std::optional<double> pixelSizeOf(const TiffFile& tiff);

} // namespace pupil::codec
