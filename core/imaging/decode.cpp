#include "core/imaging/decode.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/format.h"
#include "core/imaging/planes.h"

#include <QFile>
#include <QFileInfo>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <set>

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

void setUpOpenCv() {
    static std::once_flag once;
    std::call_once(once, [] {
        cv::setNumThreads(0); // Pupil gives each picture one thread, and works on several pictures.
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    });
}

QByteArray headOf(const QString& path) {
    QFile file(path);
    openToRead(file);
    return file.read(formatHeadLength);
}

codec::Stored readStored(const QString& path, const codec::Wish& wish) {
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
        return codec::readJpeg(bytes, wish.shortSide);
    case Format::Tiff:
        return codec::readTiff(bytes, wish);
    case Format::Heif:
        return codec::readHeif(bytes, wish);
    default:
        return codec::readWithOpenCv(bytes, declaredSize(format, head), wish);
    }
}

/// Gives what is stored to `use`, and names the file in any failure.
auto withStored(const QString& path, const codec::Wish& wish, const auto& use) {
    setUpOpenCv();
    try {
        return use(readStored(path, wish));
    } catch (const cv::Exception& error) {
        throw(error.code == cv::Error::StsNoMem ? currentError() : codec::damaged()).about(path);
    } catch (const std::exception&) {
        throw currentError().about(path);
    }
}

/// EXIF orientations 5 to 8 are 1 to 4 after a transposition.
Picture upright(codec::Stored stored, const Exposure& exposure) {
    stored.pixels = codec::develop(stored, exposure);
    if (stored.depth.pages > 1) {
        stored.fullSize = {stored.pixels.cols, stored.pixels.rows};
    }
    if (stored.orientation > 4) {
        stored.pixels = stored.pixels.t();
        stored.fullSize.transpose();
        stored.orientation -= 4;
    }
    if (stored.orientation > 1) {
        constexpr std::array flipCodes{1, -1, 0};
        cv::flip(stored.pixels, stored.pixels, flipCodes.at(stored.orientation - 2));
    }
    return {.pixels = stored.pixels, .fullSize = stored.fullSize, .depth = stored.depth};
}

} // namespace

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

Picture decodePicture(const QString& path, int shortSide, const Exposure& exposure) {
    return withStored(path,
                      {.shortSide = shortSide,
                       .keepsBits = exposure.range.has_value(),
                       .picksChannels = !exposure.channels.isEmpty()},
                      [&](const codec::Stored& stored) { return upright(stored, exposure); });
}

Picture surveyPicture(const QString& path, int shortSide) {
    return withStored(path, {.shortSide = shortSide, .keepsBits = true}, [](codec::Stored stored) {
        Depth& depth = stored.depth;
        if (depth.isDeep() || depth.channels > depth.shown) {
            depth.spans = codec::spansOf(stored);
        }
        Exposure own;
        if (const auto span = depth.spanFor({}); span && depth.isDeep() && span->high > span->low) {
            own.range = {.low = span->low, .high = span->high};
        }
        Picture picture = upright(stored, own);
        picture.pixels = asBytes(picture.pixels);
        return picture;
    });
}

Picture exposedPicture(const cv::Mat& pixels, const Exposure& exposure) {
    setUpOpenCv();
    return upright({.pixels = pixels, .fullSize = {pixels.cols, pixels.rows}}, exposure);
}

std::vector<float> sampleValues(const QString& path, const Exposure& exposure) {
    return withStored(path, {.keepsBits = true, .picksChannels = true}, [&](const codec::Stored& stored) {
        std::vector<float> values;
        const QList<int> used = stored.depth.channelsFor(exposure);
        for (const int channel : std::set(used.begin(), used.end())) {
            if (channel != darkChannel) {
                std::ranges::copy(codec::sampleOfChannel(stored, channel), std::back_inserter(values));
            }
        }
        return values;
    });
}

cv::Mat asBytes(const cv::Mat& pixels) {
    cv::Mat bytes = pixels;
    bytes.convertTo(bytes, CV_8U);
    return bytes;
}

QByteArray encodePicture(const cv::Mat& pixels, const QString& extension) {
    cv::Mat bgr;
    cv::cvtColor(asBytes(pixels), bgr, cv::COLOR_RGB2BGR);
    std::vector<uchar> bytes;
    if (!cv::haveImageWriter(extension.toStdString()) || !cv::imencode(extension.toStdString(), bgr, bytes)) {
        throw Error(tr("Pupil cannot write a picture with this extension."), tr("End the name in .png."));
    }
    return QByteArrayView(bytes).toByteArray();
}

void savePicture(const cv::Mat& pixels, const QString& path) try {
    writeFile(path, encodePicture(pixels, u'.' + suffixOf(path)));
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
