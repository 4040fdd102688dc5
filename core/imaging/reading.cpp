// Gives a file to the reader of its format.
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/foreign_formats.h"
#include "core/imaging/format.h"
#include "core/imaging/plane_reader.h"

#include <QFile>
#include <QFileInfo>

namespace pupil {
namespace {

QString suffixOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

/// Such a file may be a small JPEG or a text that stands for the slide's other files.
bool hasSlideSuffix(const QString& path) {
    static const QStringList slides{"bif", "mrxs", "ndpi", "scn", "svs", "svslide", "vms", "vmu"};
    return slides.contains(suffixOf(path));
}

QByteArray headOf(const QString& path) {
    QFile file(path);
    openToRead(file);
    return file.read(formatHeadLength);
}

Format readableFormat(const QString& path, const QByteArray& head) {
    if (head.isEmpty()) {
        throw Error(tr("The file is empty."), tr("Copy it again from its source, or remove it."),
                    Error::Kind::Damaged);
    }
    const Format format = formatOf(head);
    // Camera raw files and others begin like a TIFF, but what a TIFF reader finds in them is a small preview.
    if (format == Format::Unknown || format == Format::Tiff) {
        if (const std::optional<Error> foreign = foreignFormat(path, head)) {
            throw Error(*foreign);
        }
    }
    if (format == Format::Unknown && !hasSlideSuffix(path)) {
        throw Error(tr("The file is not a JPEG, PNG, BMP, TIFF, WebP, GIF, AVIF, HEIC, JPEG 2000, Netpbm or "
                       "DICOM image."),
                    tr("Save it in one of these formats, or remove it."), Error::Kind::Unsupported);
    }
    return format;
}

/// None for the formats that hold one plain image.
std::optional<codec::PlaneReader> readerOf(const QString& path, Format format, const codec::Wish& wish) {
    if (hasSlideSuffix(path) && (format != Format::Tiff || suffixOf(path) == "ndpi")) {
        if (std::optional<codec::PlaneReader> slide = codec::openSlide(path, wish)) {
            return slide;
        }
        if (format != Format::Tiff) {
            throw Error(
                tr("The file is not a slide that Pupil can read."),
                tr("Keep the slide's other files beside it, or convert it to OME-TIFF, as with QuPath."),
                Error::Kind::Unsupported);
        }
    }
    switch (format) {
    case Format::Tiff:
        return codec::openTiff(path, wish);
    case Format::Dicom:
        return codec::openDicom(path, wish);
    case Format::Jpeg2000:
        return codec::openJpeg2000(readFile(path, imageByteLimit), wish);
    default:
        return {};
    }
}

} // namespace

codec::Stored codec::readStored(const QString& path, const codec::Wish& wish) {
    const QByteArray head = headOf(path);
    const Format format = readableFormat(path, head);
    if (const std::optional<PlaneReader> reader = readerOf(path, format, wish)) {
        return storedOf(*reader, wish);
    }
    requireView({Series()}, wish.stack);
    const QByteArray bytes = readFile(path, imageByteLimit);
    switch (format) {
    case Format::Jpeg:
        return codec::readJpeg(bytes, wish);
    case Format::Heif:
        return codec::readHeif(bytes, wish);
    default:
        return codec::readWithOpenCv(bytes, declaredSize(format, bytes), wish);
    }
}

QList<Series> seriesOf(const QString& path) try {
    if (const auto reader = readerOf(path, readableFormat(path, headOf(path)), {})) {
        return reader->series;
    }
    const Image image = decodeImage(path, 1);
    return {{.x = image.fullSize.width(), .y = image.fullSize.height(), .c = image.depth.channels}};
} catch (const std::exception&) {
    throw currentError().about(path);
}

bool hasImageExtension(const QString& path) {
    static const QStringList suffixes{"jpg",  "jpeg", "jpe",  "jfif", "png", "bmp",    "dib",   "tif",
                                      "tiff", "btf",  "tf8",  "lsm",  "stk", "qptiff", "webp",  "gif",
                                      "avif", "heic", "heif", "hif",  "jp2", "j2k",    "j2c",   "jpf",
                                      "jpx",  "pbm",  "pgm",  "ppm",  "pnm", "dcm",    "dicom", "ima"};
    // Formats that Pupil does not read count too, to be listed as unreadable and not passed over.
    return suffixes.contains(suffixOf(path)) || hasSlideSuffix(path) || foreignFormat(path).has_value();
}

bool looksLikeImage(const QString& path) {
    if (hasImageExtension(path)) {
        return true;
    }
    if (QFileInfo(path).fileName().compare(u"DICOMDIR", Qt::CaseInsensitive) == 0) { // the index of a disc
        return false;
    }
    try {
        const QByteArray head = headOf(path);
        const Format format = formatOf(head);
        // A list of patients may begin as "P1 3 4" does.
        static const QStringList lists{"csv", "tsv", "txt"};
        return format == Format::Netpbm ? !lists.contains(suffixOf(path))
                                        : format != Format::Unknown || foreignFormat(path, head).has_value();
    } catch (const Error&) {
        return false;
    }
}

} // namespace pupil
