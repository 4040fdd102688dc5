// A TIFF that states no axes: its pages, without previews and masks.
#include "core/imaging/foreign_formats.h"
#include "core/imaging/plane_reader.h"
#include "core/imaging/tiff_page.h"
#include "core/imaging/tiff_series.h"

#include <QXmlStreamReader>

namespace pupil::codec {
namespace {

constexpr int mostChannels = 1 << 20;

struct TiffDirectory {
    toff_t offset = 0;
    QSize size;
    int channels = 0;
    int bits = 0;
    bool isReduced = false;
    bool isTiled = false;
    bool isSensorData = false;
};

TiffDirectory directoryAt(TiffFile& tiff, toff_t offset) {
    constexpr std::array rawCompressions{32767, 32769, 32770, 32772, 34713, 65000, 65535};
    constexpr int linearRaw = 34892;
    tiff.turnTo(offset);
    const int photometric = tiff.field(TIFFTAG_PHOTOMETRIC);
    const Depth depth = pageOf(tiff, true).depth;
    return {.offset = offset,
            .size = tiff.size(),
            .channels = depth.channels,
            .bits = depth.bits,
            .isReduced = tiff.isReduced(),
            .isTiled = tiff.isTiled(),
            .isSensorData = photometric == PHOTOMETRIC_CFA || photometric == linearRaw ||
                            std::ranges::contains(rawCompressions, tiff.field(TIFFTAG_COMPRESSION))};
}

/// With the subdirectories of the first, if they are larger than it: cameras put a preview before the image.
QList<TiffDirectory> directoriesOf(TiffFile& tiff, const QList<toff_t>& offsets) {
    QList<TiffDirectory> all;
    for (const toff_t offset : offsets) {
        all << directoryAt(tiff, offset);
    }
    tiff.turnTo(offsets.first());
    for (const toff_t offset : tiff.subdirectories()) {
        if (!tiff.tryTurnTo(offset)) {
            continue;
        }
        if (const TiffDirectory inner = directoryAt(tiff, offset);
            inner.isSensorData || pixelsIn(inner.size) > pixelsIn(all.first().size)) {
            all << inner;
            all.first().isReduced = true;
        }
    }
    if (std::ranges::any_of(all, &TiffDirectory::isSensorData)) {
        throw cameraRawError();
    }
    return all;
}

bool isSmallCopy(const TiffDirectory& small, const TiffDirectory& large) {
    const qint64 skew =
        qint64{small.size.width()} * large.size.height() - qint64{small.size.height()} * large.size.width();
    const bool isAlike = std::abs(skew) <= 2 * qint64{std::max(large.size.width(), large.size.height())};
    const bool isThumbnail = std::max(small.size.width(), small.size.height()) <= 256;
    return 3 * pixelsIn(small.size) <= pixelsIn(large.size) && (isAlike || isThumbnail);
}

/// GDAL names the bands of a GeoTIFF.
QStringList bandNames(const TiffFile& tiff, int channels) {
    QStringList names;
    for (QXmlStreamReader xml(tiff.text(TIFFTAG_GDAL_METADATA)); !xml.atEnd();) {
        if (xml.readNext() == QXmlStreamReader::StartElement &&
            xml.attributes().value("role") == u"description") {
            const int band = xml.attributes().value("sample").toInt();
            if (band >= 0 && band < channels) {
                names.resize(channels);
                names[band] = xml.readElementText();
            }
        }
    }
    return names;
}

TiffSeries seriesOfPages(TiffFile& tiff, const QList<TiffDirectory>& pages) {
    QList<int> starts;
    QList<toff_t> offsets;
    int channels = 0;
    for (const TiffDirectory& page : pages) {
        starts << channels;
        offsets << page.offset;
        channels = std::min(channels + page.channels, mostChannels);
    }
    tiff.turnTo(offsets.first());
    return {.axes = {.x = pages.first().size.width(),
                     .y = pages.first().size.height(),
                     .c = channels,
                     .channelNames = bandNames(tiff, channels),
                     .pixelSize = pixelSizeOf(tiff)},
            .first = offsets.first(),
            .deepest = std::ranges::max(pages, {}, &TiffDirectory::bits).offset,
            .pages = static_cast<int>(pages.size()),
            .planeAt = [starts, offsets](int /*z*/, int c, int /*t*/) {
                const auto page = std::ranges::upper_bound(starts, c) - starts.begin() - 1;
                return TiffPlane{.directory = offsets[page], .channel = c - starts[page]};
            }};
}

/// In the order in which each size first comes.
QList<QList<TiffDirectory>> bySize(const QList<TiffDirectory>& directories) {
    QList<QList<TiffDirectory>> groups;
    QHash<QSize, qsizetype> places;
    for (const TiffDirectory& directory : directories) {
        if (!places.contains(directory.size)) {
            places[directory.size] = groups.size();
            groups.emplaceBack();
        }
        groups[places[directory.size]] << directory;
    }
    return groups;
}

/// A level has a directory for each page, in their order.
void addLevels(TiffSeries& series, const QList<TiffDirectory>& pages, QList<TiffDirectory> others) {
    others.removeIf([&](const TiffDirectory& other) {
        return !(other.isReduced || other.isTiled) || other.channels != pages.first().channels ||
               other.bits != pages.first().bits || !isSmallCopy(other, pages.first());
    });
    for (const QList<TiffDirectory>& level : bySize(others)) {
        for (qsizetype page = 0; page < pages.size() && level.size() >= pages.size(); ++page) {
            series.reductions[pages[page].offset] << level[page].offset;
        }
    }
}

} // namespace

QList<TiffSeries> pageSeries(TiffFile& tiff, const QList<toff_t>& directories, bool isLiteral) {
    const QList<TiffDirectory> all = directoriesOf(tiff, directories);
    const auto pixels = [](const TiffDirectory& directory) { return pixelsIn(directory.size); };
    QList<TiffDirectory> pages = all;
    pages.removeIf([](const TiffDirectory& directory) { return directory.isReduced; });
    if (pages.isEmpty()) {
        pages = {std::ranges::max(all, {}, pixels)};
    }
    if (isLiteral) {
        return {seriesOfPages(tiff, pages)};
    }
    const TiffDirectory largest = std::ranges::max(pages, {}, pixels);
    pages.removeIf(
        [&](const TiffDirectory& page) { return page.size != largest.size && isSmallCopy(page, largest); });
    QList<TiffSeries> series;
    for (const QList<TiffDirectory>& group : bySize(pages)) {
        series << seriesOfPages(tiff, group);
        if (group.first().size == largest.size) {
            addLevels(series.last(), group, all);
        }
    }
    return series;
}

} // namespace pupil::codec
