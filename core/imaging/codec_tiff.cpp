#include "core/imaging/decode.h"
#include "core/imaging/plane_reader.h"
#include "core/imaging/tiff_page.h"
#include "core/imaging/tiff_series.h"

#include <QDateTime>

namespace pupil::codec {
namespace {

/// Scanners mark the first directory, and have their own ways with tiles, levels and labels.
bool isFromSlideScanner(const TiffFile& tiff) {
    const QByteArray description = tiff.text(TIFFTAG_IMAGEDESCRIPTION);
    const QByteArray software = tiff.text(TIFFTAG_SOFTWARE);
    constexpr int hamamatsuTag = 65420;
    return tiff.field(TIFFTAG_BITSPERSAMPLE) == 8 && tiff.field(TIFFTAG_SAMPLESPERPIXEL) == 3 &&
           (description.startsWith("Aperio") || description.contains("leica-microsystems.com/scn") ||
            software.startsWith("Philips") || software.startsWith("MedScan") ||
            tiff.count(hamamatsuTag) > 0 || tiff.bytes(TIFFTAG_XMLPACKET).contains("<iScan"));
}

struct TiffLevel {
    toff_t directory = 0;
    QSize size;
};

/// The directory itself, then ever smaller ones of its kind.
QList<TiffLevel> levelsOf(TiffFile& tiff, const TiffSeries& series, toff_t directory) {
    const auto kind = [&] {
        const Depth depth = pageOf(tiff, false).depth;
        return std::pair(depth.channels, depth.bits);
    };
    tiff.turnTo(directory);
    const auto own = kind();
    QList<TiffLevel> levels{{directory, tiff.size()}};
    for (const toff_t other : tiff.subdirectories() + series.reductions.value(directory)) {
        if (tiff.tryTurnTo(other) && kind() == own && tiff.field(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_MASK &&
            tiff.size().width() < levels.last().size.width() && !tiff.size().isEmpty()) {
            levels.append({other, tiff.size()});
        }
    }
    return levels;
}

/// Reads the planes of one series.
class TiffReader {
public:
    TiffReader(std::shared_ptr<TiffFile> tiff, TiffSeries series, QList<QSize> levels)
        : m_tiff(std::move(tiff)), m_series(std::move(series)), m_levels(std::move(levels)) {}

    /// A GeoTIFF's value for where nothing was measured becomes NaN.
    [[nodiscard]] cv::Mat plane(const Place& place, int channel, std::optional<float> noData) const {
        const TiffPlane where = m_series.planeAt(place.z, channel, place.t);
        if (where.directory == 0) {
            return {};
        }
        cv::Mat values = planeOf(*m_tiff, where.channel, turnTo(where, place));
        if (noData) {
            values.setTo(std::numeric_limits<float>::quiet_NaN(), values == *noData);
        }
        return values;
    }

    [[nodiscard]] cv::Mat colours(const Place& place) const {
        const TiffPlane where = m_series.planeAt(place.z, 0, place.t);
        return where.directory != 0 ? coloursOf(*m_tiff, turnTo(where, place)) : cv::Mat();
    }

private:
    /// Returns the area to read.
    [[nodiscard]] QRect turnTo(const TiffPlane& where, const Place& place) const {
        const toff_t directory =
            place.level == 0 ? where.directory
                             : levelsOf(*m_tiff, m_series, where.directory).value(place.level).directory;
        m_tiff->turnTo(directory, where.shift);
        if (m_tiff->size() == m_levels[place.level]) {
            return place.area;
        }
        if (m_series.pages == 1) {
            throw damaged();
        }
        return {{}, m_tiff->size()}; // of a literal reading, whose pages may differ
    }

    std::shared_ptr<TiffFile> m_tiff;
    TiffSeries m_series;
    QList<QSize> m_levels;
};

QList<TiffSeries> seriesIn(TiffFile& tiff, bool isLiteral) {
    // A long stack is opened once for each slice, which must not walk through all the others.
    thread_local std::pair<std::tuple<QString, qint64, QDateTime, bool>, QList<TiffSeries>> last;
    const QFile& file = tiff.file();
    const std::tuple key(file.fileName(), file.size(), file.fileTime(QFile::FileModificationTime), isLiteral);
    if (last.first == key) {
        return last.second;
    }
    const QList<toff_t> directories = tiff.directories();
    QList<TiffSeries> series = isLiteral ? QList<TiffSeries>() : omeSeries(tiff, directories);
    if (series.isEmpty() && !isLiteral) {
        series = stackSeries(tiff, directories);
    }
    series = series.isEmpty() ? pageSeries(tiff, directories, isLiteral) : series;
    if (directories.size() > 32) {
        last = {key, series};
    }
    return series;
}

/// Its first page, as far as that is all there is to the image.
TiffPage judgedPage(TiffFile& tiff, const TiffSeries& series, toff_t smallest) {
    tiff.turnTo(series.first);
    TiffPage page = pageOf(tiff, false);
    const bool isAll = page.depth.channels == series.axes.c &&
                       series.planeAt(0, series.axes.c - 1, 0).channel == series.axes.c - 1 &&
                       series.planeAt(0, series.axes.c - 1, 0).directory == series.planeAt(0, 0, 0).directory;
    if (page.marksAlpha) {
        tiff.turnTo(smallest);
        page.marksAlpha = isAll &&
                          series.axes.channelNames.value(0) == series.axes.channelNames.value(page.colours) &&
                          isTransparency(tiff, page);
        page.depth.shown = page.colours + (page.marksAlpha ? 1 : 0);
        page.hasColours = page.hasColours && page.marksAlpha;
    }
    page.hasColours = page.hasColours && isAll;
    page.depth.shown = page.depth.shown <= series.axes.c ? page.depth.shown : 1;
    return page;
}

std::optional<float> noDataOf(const TiffFile& tiff) {
    bool isStated = false;
    const double value = tiff.text(TIFFTAG_GDAL_NODATA).toDouble(&isStated);
    return isStated && value != 0 && std::abs(value) < 1e29 ? std::optional(static_cast<float>(value))
                                                            : std::nullopt;
}

PlaneReader readerOfSeries(const std::shared_ptr<TiffFile>& tiff, const TiffSeries& series,
                           const Wish& wish) {
    QList<TiffLevel> levels = levelsOf(*tiff, series, series.first);
    levels.resize(wish.isLiteral ? 1 : levels.size());
    tiff->turnTo(series.first);
    const QSize size = tiff->size();
    const bool isInk = tiff->field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED;
    PlaneReader reader{.orientation = tiff->field(TIFFTAG_ORIENTATION),
                       .readsParts = !wish.isLiteral && tiff->isTiled() && pixelsIn(size) > wholeSlideLimit,
                       .alpha = alphaOf(*tiff),
                       .profile = isInk ? QByteArray() : tiff->bytes(TIFFTAG_ICCPROFILE)};
    if (!reader.readsParts) {
        std::ignore = admit(size.width(), size.height());
    }
    std::ranges::transform(levels, std::back_inserter(reader.levels), &TiffLevel::size);
    const std::optional<float> noData = noDataOf(*tiff);
    const TiffPage page =
        wish.isLiteral ? pageOf(*tiff, true) : judgedPage(*tiff, series, levels.last().directory);
    reader.endsInOpacity = !wish.isLiteral && page.marksAlpha;

    tiff->turnTo(series.deepest != 0 ? series.deepest : series.first);
    Depth& depth = reader.depth;
    depth = pageOf(*tiff, wish.isLiteral).depth;
    depth.channels = series.axes.c;
    depth.shown = page.depth.shown;
    depth.pages = levels.size() > 1 || reader.readsParts ? 1 : series.pages;

    const auto pages = std::make_shared<TiffReader>(tiff, series, reader.levels);
    reader.plane = [pages, gap = depth.isDeep() && !wish.isLiteral ? noData : std::nullopt](
                       const Place& place, int channel) { return pages->plane(place, channel, gap); };
    if (page.hasColours && takesColours(wish, page.depth)) {
        reader.colours = [pages](const Place& place) { return pages->colours(place); };
    }
    return reader;
}

} // namespace

PlaneReader openTiff(const QString& path, const Wish& wish) {
    const auto tiff = std::make_shared<TiffFile>(path);
    // No model has learnt from a literal reading of what could not be read whole.
    Wish own = wish;
    own.isLiteral = wish.isLiteral && pixelsIn(tiff->size()) <= pixelLimit;
    if (!own.isLiteral && isFromSlideScanner(*tiff)) {
        if (std::optional<PlaneReader> slide = openSlide(path, wish)) {
            return *slide;
        }
    }
    const QList<TiffSeries> all = seriesIn(*tiff, own.isLiteral);
    QList<Series> axes;
    std::ranges::transform(all, std::back_inserter(axes), &TiffSeries::axes);
    requireView(axes, wish.stack);
    PlaneReader reader = readerOfSeries(tiff, all[wish.stack.series], own);
    reader.series = axes;
    return reader;
}

} // namespace pupil::codec
