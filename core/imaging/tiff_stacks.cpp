// TIFFs whose planes follow each other as those of an array do.
#include "core/imaging/tiff_page.h"
#include "core/imaging/tiff_series.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QStringDecoder>
#include <QtEndian>

namespace pupil::codec {
namespace {

/// From the slowest to the fastest, without x and y. The fastest ones count the channels of a directory.
using StackAxes = QList<std::pair<char, int>>;

/// Of the current directory, if the file goes on with more such planes and no directory for them, as ImageJ's
/// does past 4 GB. Else 0.
qint64 bytesPerUnlistedPlane(const TiffFile& tiff, qint64 planes) {
    if (tiff.field(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || tiff.isTiled()) {
        return 0;
    }
    const int parts = tiff.isPlanar() ? tiff.field(TIFFTAG_SAMPLESPERPIXEL) : 1;
    const uint64_t length = parts * TIFFVStripSize64(tiff.get(), tiff.size().height());
    const uint64_t start = TIFFGetStrileOffset(tiff.get(), 0);
    const uint64_t directory = TIFFCurrentDirOffset(tiff.get());
    const uint64_t end = directory > start ? directory : static_cast<uint64_t>(tiff.file().size());
    const uint64_t room = (end - std::min(end, start)) / std::max<uint64_t>(length, 1);
    if (room > 1 && std::cmp_less(room, planes)) {
        throw damaged();
    }
    return room > 1 ? static_cast<qint64>(length) : 0;
}

/// It begins with the first of the directories, which is current. None if they do not hold such an array, as
/// when a program has saved one plane with the description of all.
std::optional<TiffSeries> arraySeries(const TiffFile& tiff, const StackAxes& axes,
                                      QList<toff_t>& directories) {
    Series sizes{.x = tiff.size().width(), .y = tiff.size().height(), .pixelSize = pixelSizeOf(tiff)};
    qint64 planes = 1;
    for (const auto& [name, length] : axes) {
        planes *= length;
        if (length < 1 || planes > 1 << 24) {
            return {};
        }
        (name == 'Z' ? sizes.z : name == 'T' ? sizes.t : sizes.c) *= length;
    }
    const int channels = std::max(1, pageOf(tiff, false).depth.channels);
    const qint64 pages = planes / channels;
    const qint64 shift = pages > 1 && directories.size() == 1 ? bytesPerUnlistedPlane(tiff, pages) : 0;
    if (planes % channels != 0 || (shift == 0 && pages > directories.size())) {
        return {};
    }
    const QList<toff_t> own = directories.mid(0, pages);
    directories.remove(0, own.size());
    return TiffSeries{
        .axes = sizes, .first = own.first(), .planeAt = [axes, own, channels, shift](int z, int c, int t) {
            qint64 plane = 0;
            qint64 stride = 1;
            for (const auto& [name, length] : axes | std::views::reverse) {
                int& index = name == 'Z' ? z : name == 'T' ? t : c;
                plane += index % length * stride;
                index /= length;
                stride *= length;
            }
            return TiffPlane{.directory = own[shift > 0 ? 0 : plane / channels],
                             .channel = static_cast<int>(plane % channels),
                             .shift = plane / channels * shift};
        }};
}

/// ImageJ has a label for each plane, in blocks that a list of kinds and counts goes before.
QStringList imageJLabels(const TiffFile& tiff) {
    constexpr int lengthsTag = 50838;
    constexpr int blocksTag = 50839;
    const QList<quint32> lengths = tiff.array<quint32>(lengthsTag);
    const QByteArray blocks = tiff.bytes(blocksTag);
    const bool isBigEndian = blocks.startsWith("IJIJ");
    QStringList labels;
    qsizetype at = lengths.value(0);
    for (qsizetype kind = 4, block = 1; kind + 8 <= std::min<qsizetype>(lengths.value(0), blocks.size());
         kind += 8) {
        const char* number = blocks.constData() + kind + 4;
        const qint64 count =
            isBigEndian ? qFromBigEndian<quint32>(number) : qFromLittleEndian<quint32>(number);
        for (const qsizetype end = std::min(block + count, lengths.size()); block < end;
             at += lengths[block++]) {
            if (blocks.mid(kind, 4) == (isBigEndian ? "labl" : "lbal")) {
                QStringDecoder decoder(isBigEndian ? QStringDecoder::Utf16BE : QStringDecoder::Utf16LE);
                labels << QString(decoder(blocks.mid(at, lengths[block]))).section(u'\n', 0, 0);
            }
        }
    }
    return labels;
}

std::optional<TiffSeries> imageJSeries(const TiffFile& tiff, const QByteArray& description,
                                       QList<toff_t> directories) {
    QHash<QByteArray, QByteArray> keys;
    for (const QByteArray& line : description.split('\n')) {
        const qsizetype sign = line.indexOf('=');
        keys[line.left(sign)] = line.mid(sign + 1).trimmed();
    }
    const auto size = [&](const char* key) { return std::clamp(keys[key].toInt(), 1, 1 << 20); };
    QHash<char, int> sizes{{'C', size("channels")}, {'Z', size("slices")}, {'T', size("frames")}};
    const int samples = pageOf(tiff, false).depth.channels;
    if (const qint64 stated = qint64{sizes['C']} * sizes['Z'] * sizes['T']; stated == 1) {
        sizes['Z'] = size("images");
    } else if (samples > 1 && sizes['C'] == samples && stated == directories.size() * samples) {
        sizes['C'] = 1; // Bio-Formats counts the samples
    }
    const QByteArray order = keys["order"].toUpper().right(3);
    StackAxes axes{{'S', samples}};
    for (const char name :
         std::ranges::is_permutation(order, QByteArray("CZT")) ? order : QByteArray("CZT")) {
        axes.prepend({name, sizes[name]});
    }
    std::optional<TiffSeries> series = arraySeries(tiff, axes, directories);
    if (!series) {
        return {};
    }
    const QString unit = QString::fromLatin1(keys["unit"])
                             .replace("\\u00B5", "u", Qt::CaseInsensitive)
                             .replace("\\u00C5", "å", Qt::CaseInsensitive);
    if (const auto perUnit = tiff.field<float>(TIFFTAG_XRESOLUTION);
        perUnit > 0 && !unit.isEmpty() && unit != u"inch") {
        series->axes.pixelSize = inMicrometres(1.0 / perUnit, unit.endsWith(u"µm") ? "um" : unit);
    }
    // Labels that change from slice to slice are not those of channels.
    const int channels = series->axes.c;
    const QStringList labels = imageJLabels(tiff);
    const QStringList next = labels.mid(channels, channels);
    if (samples == 1 && channels > 1 && labels.size() >= channels &&
        (next.isEmpty() || next == labels.first(channels))) {
        series->axes.channelNames = labels.first(channels);
    }
    return series;
}

/// tifffile's JSON. It has axes only if they were given.
std::optional<TiffSeries> shapedSeries(TiffFile& tiff, QList<toff_t>& directories) {
    tiff.turnTo(directories.first());
    const QJsonObject json = QJsonDocument::fromJson(tiff.text(TIFFTAG_IMAGEDESCRIPTION)).object();
    const QByteArray names = json["axes"].toString().toUpper().toLatin1();
    const QJsonArray shape = json["shape"].toArray();
    const qsizetype y = names.indexOf("YX");
    if (names.size() != shape.size() || y < 0 ||
        QSize(shape[y + 1].toInt(), shape[y].toInt()) != tiff.size() || tiff.isReduced()) {
        return {};
    }
    StackAxes axes;
    for (qsizetype axis = 0; axis < names.size(); ++axis) {
        if (axis != y && axis != y + 1) {
            axes.append({names[axis], shape[axis].toInt()});
        }
    }
    std::optional<TiffSeries> series = arraySeries(tiff, axes, directories);
    if (series) {
        series->axes.name = json["name"].toString();
    }
    return series;
}

QList<TiffSeries> allShapedSeries(TiffFile& tiff, QList<toff_t> directories) {
    QList<TiffSeries> all;
    bool isOnePage = true;
    while (!directories.isEmpty()) {
        const qsizetype before = directories.size();
        const std::optional<TiffSeries> series = shapedSeries(tiff, directories);
        if (!series) {
            break;
        }
        isOnePage = all.isEmpty() && before - directories.size() == 1 && series->axes.z * series->axes.t == 1;
        all << *series;
    }
    return isOnePage ? QList<TiffSeries>() : all; // which may be the base of a pyramid of pages
}

/// Each directory has a thumbnail after it.
std::optional<TiffSeries> lsmSeries(TiffFile& tiff, const QByteArray& info, QList<toff_t> directories) {
    const toff_t first = directories.first();
    directories.removeIf([&](toff_t directory) {
        return directory != first && tiff.tryTurnTo(directory) && tiff.isReduced();
    });
    tiff.turnTo(first);
    std::array<char, 48> head{};
    std::ranges::copy(info.left(head.size()), head.begin());
    const auto number = [&](int at) { return qFromLittleEndian<qint32>(head.data() + at); };
    std::optional<TiffSeries> series =
        arraySeries(tiff, {{'T', number(24)}, {'Z', number(16)}, {'C', number(20)}}, directories);
    if (series) {
        series->axes.pixelSize = inMicrometres(qFromLittleEndian<double>(head.data() + 40), "m");
    }
    return series;
}

} // namespace

QList<TiffSeries> stackSeries(TiffFile& tiff, const QList<toff_t>& directories) {
    constexpr int metaMorphPlanesTag = 33629;
    constexpr int lsmTag = 34412;
    tiff.turnTo(directories.first());
    const QByteArray description = tiff.text(TIFFTAG_IMAGEDESCRIPTION);
    std::optional<TiffSeries> series;
    if (description.startsWith("ImageJ=") || description.startsWith("SCIFIO=")) {
        series = imageJSeries(tiff, description, directories);
    } else if (const QByteArray info = tiff.bytes(lsmTag); info.size() >= 48) {
        series = lsmSeries(tiff, info, directories);
    } else if (const auto planes = static_cast<int>(tiff.count(metaMorphPlanesTag)); planes > 1) {
        QList<toff_t> own = directories;
        series = arraySeries(tiff, {{'Z', planes}, {'S', pageOf(tiff, false).depth.channels}}, own);
    } else if (description.startsWith('{')) {
        return allShapedSeries(tiff, directories);
    }
    return series ? QList{*series} : QList<TiffSeries>();
}

} // namespace pupil::codec
