#include "core/imaging/reading.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/format.h"

#include <QFile>
#include <QFileInfo>

namespace pupil {
namespace {

QString suffixOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

/// Camera raw files begin like a TIFF, but what a TIFF reader finds in them is a small preview.
bool isCameraRaw(const QString& suffix) {
    static const QStringList raw{"arw", "cr2", "cr3", "dng", "nef", "orf", "pef", "raf", "rw2"};
    return raw.contains(suffix);
}

QByteArray headOf(const QString& path) {
    QFile file(path);
    openToRead(file);
    return file.read(formatHeadLength);
}

} // namespace

codec::Stored codec::readStored(const QString& path, const codec::Wish& wish) {
    const QByteArray head = headOf(path);
    if (head.isEmpty()) {
        throw Error(tr("The file is empty."), tr("Copy it again from its source, or remove it."));
    }
    const Format format = formatOf(head);
    if (format == Format::Unknown || isCameraRaw(suffixOf(path))) {
        throw Error(tr("The file is not a JPEG, PNG, BMP, TIFF, WebP, GIF, AVIF or HEIC picture."),
                    tr("Save it in one of these formats, or remove it."));
    }
    const QByteArray bytes = readFile(path, pictureByteLimit);
    switch (format) {
    case Format::Jpeg:
        return codec::readJpeg(bytes, wish);
    case Format::Tiff:
        return codec::readTiff(bytes, wish);
    case Format::Heif:
        return codec::readHeif(bytes, wish);
    default:
        return codec::readWithOpenCv(bytes, declaredSize(format, head), wish);
    }
}

bool hasPictureExtension(const QString& path) {
    // Formats that Pupil does not read are here too, to be listed as unreadable and not passed over.
    static const QStringList suffixes{"jpg",  "jpeg", "jpe",  "jfif", "png",  "bmp", "tif", "tiff",
                                      "webp", "gif",  "avif", "heic", "heif", "jxl", "jp2", "psd",
                                      "svg",  "dcm",  "exr",  "pgm",  "ppm",  "tga"};
    const QString suffix = suffixOf(path);
    return suffixes.contains(suffix) || isCameraRaw(suffix);
}

bool looksLikePicture(const QString& path) {
    if (hasPictureExtension(path)) {
        return true;
    }
    try {
        return formatOf(headOf(path)) != Format::Unknown;
    } catch (const Error&) {
        return false;
    }
}

} // namespace pupil
