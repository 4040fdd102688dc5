#include "core/imaging/decode.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/channels.h"
#include "core/imaging/planes.h"
#include "core/imaging/stretch.h"

#include <QFileInfo>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <set>

namespace pupil {
namespace {

void setUpOpenCv() {
    static std::once_flag once;
    std::call_once(once, [] {
        cv::setNumThreads(0); // Pupil gives each image one thread, and works on several images.
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    });
}

/// Gives what is stored to `use`, and names the file in any failure.
auto withStored(const QString& path, const codec::Wish& wish, const auto& use) {
    setUpOpenCv();
    try {
        return use(readPart(path, wish));
    } catch (const cv::Exception& error) {
        throw(error.code == cv::Error::StsNoMem ? currentError() : codec::damaged()).about(path);
    } catch (const std::exception&) {
        throw currentError().about(path);
    }
}

Image upright(const codec::Stored& stored, const Exposure& exposure) {
    const cv::Mat pixels = codec::develop(stored, exposure);
    const QSize size = stored.depth.pages > 1 ? QSize(pixels.cols, pixels.rows) : stored.fullSize;
    return {.pixels = codec::turnedUpright(pixels, stored.orientation),
            .fullSize = stored.orientation > 4 ? size.transposed() : size,
            .depth = stored.depth};
}

Image stretchedIfAsked(Image image, const Exposure& exposure) {
    if (exposure.stretches) {
        const LevelStretch stretch = stretchOf(image.pixels);
        image.pixels = stretch.of(image.pixels);
        if (image.part) {
            image.part = [stretch, read = image.part](const QRect& area, int side) {
                return stretch.of(read(area, side));
            };
        }
    }
    return image;
}

} // namespace

cv::Mat Image::cut(const QRect& area, int shortSide) const {
    if (area.size() == fullSize) {
        return pixels;
    }
    return part ? part(area, shortSide) : pixels({area.x(), area.y(), area.width(), area.height()}).clone();
}

Image decodeImage(const QString& path, int shortSide, const Exposure& exposure) {
    const auto read = [path, exposure](const QRect& part, int side) {
        return withStored(path,
                          {.shortSide = side,
                           .keepsBits = exposure.range.has_value(),
                           .picksChannels = !exposure.channels.isEmpty(),
                           .stack = exposure.stack,
                           .isLiteral = exposure.isLiteral,
                           .part = part},
                          [&](const codec::Stored& stored) { return upright(stored, exposure); });
    };
    Image image = read({}, shortSide);
    if (shortSide == 0 && image.pixels.cols < image.fullSize.width()) {
        image.part = [read](const QRect& area, int side) { return read(area, side).pixels; };
    }
    return stretchedIfAsked(image, exposure);
}

Image surveyImage(const QString& path, int shortSide, const StackView& stack) {
    return withStored(path, {.shortSide = shortSide, .keepsBits = true, .stack = stack},
                      [](codec::Stored stored) {
                          Depth& depth = stored.depth;
                          if (depth.isDeep() || depth.channels > depth.shown) {
                              depth.spans = codec::spansOf(stored);
                          }
                          Exposure own;
                          if (const auto span = depth.spanFor({});
                              span && depth.isDeep() && !depth.stack.window && span->high > span->low) {
                              own.range = {.low = span->low, .high = span->high};
                          }
                          Image image = upright(stored, own);
                          image.pixels = asBytes(image.pixels);
                          return image;
                      });
}

int orientationOfFile(const QString& path) {
    return withStored(path, {.shortSide = 1}, [](const codec::Stored& stored) { return stored.orientation; });
}

Image exposedImage(const cv::Mat& pixels, const Exposure& exposure) {
    setUpOpenCv();
    return stretchedIfAsked(upright({.pixels = pixels, .fullSize = {pixels.cols, pixels.rows}}, exposure),
                            exposure);
}

std::vector<float> sampleValues(const QString& path, const Exposure& exposure) {
    return withStored(
        path,
        {.keepsBits = true, .picksChannels = true, .stack = exposure.stack, .isLiteral = exposure.isLiteral},
        [&](const codec::Stored& stored) {
            std::vector<float> values;
            const QList<int> all = stored.depth.channelsFor(exposure);
            const std::set<int> used(all.begin(), all.end());
            constexpr size_t mostChannels = 16;
            for (size_t i = 0; const int channel : used) {
                if (channel != darkChannel && i++ % (1 + used.size() / (mostChannels + 1)) == 0) {
                    std::ranges::copy(codec::sampleOfChannel(stored, channel), std::back_inserter(values));
                }
            }
            return values;
        });
}

cv::Mat asBytes(const cv::Mat& pixels) {
    cv::Mat bytes = compositeOf(pixels);
    bytes.convertTo(bytes, CV_8U);
    return bytes;
}

QByteArray encodeImage(const cv::Mat& pixels, const QString& extension) {
    cv::Mat bgr;
    cv::cvtColor(asBytes(pixels), bgr, cv::COLOR_RGB2BGR);
    std::vector<uchar> bytes;
    if (!cv::haveImageWriter(extension.toStdString()) || !cv::imencode(extension.toStdString(), bgr, bytes)) {
        throw Error(tr("Pupil cannot write an image with this extension."), tr("End the name in .png."),
                    Error::Kind::Unsupported);
    }
    return QByteArrayView(bytes).toByteArray();
}

void saveImage(const cv::Mat& pixels, const QString& path) try {
    writeFile(path, encodeImage(pixels, u'.' + QFileInfo(path).suffix().toLower()));
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
