// OME-TIFF, whose first directory has XML that places each plane. A set of files repeats the XML in each, and
// a file is read as the planes that lie in it.
#include "core/imaging/tiff_page.h"
#include "core/imaging/tiff_series.h"

#include <QFileInfo>
#include <QSet>
#include <QXmlStreamReader>

#include <map>
#include <set>

namespace pupil::codec {
namespace {

using Zct = std::array<int, 3>;

/// Planes in directories that follow each other.
struct OmeRun {
    QXmlStreamAttributes attributes;
    QString uuid;
    QString file;
};

struct OmeImage {
    QString name;
    QXmlStreamAttributes pixels;
    QStringList channelNames;
    QList<OmeRun> runs;
};

struct OmeDocument {
    QString uuid;
    QList<OmeImage> images;
};

void takeElement(QXmlStreamReader& xml, OmeImage& image) {
    const QXmlStreamAttributes attributes = xml.attributes();
    if (xml.name() == u"Pixels") {
        image.pixels = attributes;
    } else if (xml.name() == u"Channel") {
        image.channelNames << attributes.value("Name").toString();
    } else if (xml.name() == u"TiffData") {
        image.runs.append({.attributes = attributes});
    } else if (xml.name() == u"UUID" && !image.runs.isEmpty()) {
        image.runs.last().file = attributes.value("FileName").toString();
        image.runs.last().uuid = xml.readElementText().trimmed();
    }
}

OmeDocument omeDocument(const QByteArray& text) {
    QXmlStreamReader xml(QString::fromUtf8(text));
    if (!xml.readNextStartElement() || xml.name() != u"OME") {
        return {};
    }
    OmeDocument document{.uuid = xml.attributes().value("UUID").toString()};
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        if (xml.name() == u"StructuredAnnotations") {
            xml.skipCurrentElement();
        } else if (xml.name() == u"Image") {
            document.images.append({.name = xml.attributes().value("Name").toString()});
        } else if (!document.images.isEmpty()) {
            takeElement(xml, document.images.last());
        }
    }
    return document;
}

/// Files get renamed, so the name decides only among several files with no UUID to tell them by.
void keepOwnRuns(OmeDocument& document, const QString& name) {
    QSet<QString> files;
    QSet<QString> uuids;
    for (OmeImage& image : document.images) {
        if (image.runs.isEmpty() && document.images.size() == 1) {
            image.runs.emplaceBack();
        }
        for (const OmeRun& run : std::as_const(image.runs)) {
            files << run.file;
            uuids << run.uuid;
        }
    }
    const bool isKnown = !document.uuid.isEmpty() && uuids.contains(document.uuid);
    for (OmeImage& image : document.images) {
        image.runs.removeIf([&](const OmeRun& run) {
            return isKnown ? !run.uuid.isEmpty() && run.uuid != document.uuid
                           : files.size() > 1 && !run.file.isEmpty() && run.file != name;
        });
    }
}

int omeNumber(const QXmlStreamAttributes& attributes, const QString& name, int least) {
    return std::clamp(attributes.value(name).toInt(), least, 1 << 20);
}

/// The directory of each plane that is in the file. `budget` bounds the work on a description that repeats
/// itself.
std::map<Zct, toff_t> planesOf(const OmeImage& image, int samples, const QList<toff_t>& directories,
                               qsizetype& budget) {
    const QString names = "ZCT";
    const Zct sizes{omeNumber(image.pixels, "SizeZ", 1),
                    std::max(1, omeNumber(image.pixels, "SizeC", 1) / samples),
                    omeNumber(image.pixels, "SizeT", 1)};
    QString order = image.pixels.value("DimensionOrder").toString().right(3);
    order = std::ranges::is_permutation(order, names) ? order : names;
    const auto advance = [&](Zct& at) {
        return std::ranges::any_of(order, [&](QChar name) {
            const qsizetype axis = names.indexOf(name);
            at[axis] = (at[axis] + 1) % sizes[axis];
            return at[axis] > 0;
        });
    };
    std::map<Zct, toff_t> planes;
    for (const OmeRun& run : image.runs) {
        const QXmlStreamAttributes& given = run.attributes;
        Zct at{omeNumber(given, "FirstZ", 0), omeNumber(given, "FirstC", 0), omeNumber(given, "FirstT", 0)};
        const int stated = std::max(omeNumber(given, "PlaneCount", 0), omeNumber(given, "NumPlanes", 0));
        const qsizetype count =
            stated > 0 || given.hasAttribute("IFD") ? std::max(stated, 1) : directories.size();
        const qsizetype first = omeNumber(given, "IFD", 0);
        for (qsizetype i = first; i < std::min(first + count, directories.size()); ++i) {
            if (--budget < 0) {
                throw damaged();
            }
            planes[at] = directories[i];
            if (!advance(at)) {
                break;
            }
        }
    }
    return planes;
}

TiffSeries seriesOfImage(const OmeImage& image, int samples, std::map<Zct, toff_t> planes) {
    std::array<QList<int>, 3> present;
    for (int axis = 0; axis < 3; ++axis) {
        std::set<int> values;
        for (const auto& [at, directory] : planes) {
            values.insert(at[axis]);
        }
        present[axis] = {values.begin(), values.end()};
    }
    const QString unit = image.pixels.value("PhysicalSizeXUnit").toString();
    Series axes{.name = image.name,
                .z = static_cast<int>(present[0].size()),
                .c = static_cast<int>(std::min<qsizetype>(present[1].size() * samples, 1 << 20)),
                .t = static_cast<int>(present[2].size()),
                .pixelSize = inMicrometres(image.pixels.value("PhysicalSizeX").toDouble(),
                                           unit.isEmpty() ? "um" : unit)};
    if (image.channelNames.count(QString()) < image.channelNames.size()) {
        const bool isBySample = samples > 1 && image.channelNames.size() == axes.c;
        for (int c = 0; c < axes.c; ++c) {
            axes.channelNames << image.channelNames.value(isBySample ? c : present[1][c / samples]);
        }
    }
    const toff_t first = planes.begin()->second;
    return {
        .axes = axes,
        .first = first,
        .planeAt = [present, samples, all = std::make_shared<const std::map<Zct, toff_t>>(std::move(planes))](
                       int z, int c, int t) {
            const auto found = all->find({present[0][z], present[1][c / samples], present[2][t]});
            return TiffPlane{.directory = found != all->end() ? found->second : 0, .channel = c % samples};
        }};
}

} // namespace

QList<TiffSeries> omeSeries(TiffFile& tiff, const QList<toff_t>& directories) {
    tiff.turnTo(directories.first());
    OmeDocument document = omeDocument(tiff.text(TIFFTAG_IMAGEDESCRIPTION));
    keepOwnRuns(document, QFileInfo(tiff.file()).fileName());
    QList<TiffSeries> all;
    qsizetype budget = 4 * directories.size() + 1000;
    for (const OmeImage& image : std::as_const(document.images)) {
        const int first = image.runs.isEmpty() ? -1 : omeNumber(image.runs.first().attributes, "IFD", 0);
        if (first < 0 || first >= directories.size()) {
            continue;
        }
        tiff.turnTo(directories[first]);
        const int samples = std::max(1, pageOf(tiff, false).depth.channels);
        TiffSeries series = seriesOfImage(image, samples, planesOf(image, samples, directories, budget));
        series.axes.x = tiff.size().width();
        series.axes.y = tiff.size().height();
        series.axes.pixelSize = series.axes.pixelSize ? series.axes.pixelSize : pixelSizeOf(tiff);
        all << series;
    }
    return all;
}

} // namespace pupil::codec
