// TIFF goes through libtiff's RGBA reader, which knows palettes, inks, YCbCr and both kinds of alpha.

#include "core/base/text.h"
#include "core/imaging/codecs.h"

#include <QBuffer>
#include <QScopeGuard>

#include <opencv2/core.hpp>
#include <tiffio.h>

#include <array>
#include <memory>

namespace pupil::codec {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

QBuffer& bufferOf(thandle_t handle) {
    return *static_cast<QBuffer*>(handle);
}

toff_t seek(thandle_t handle, toff_t offset, int whence) {
    QBuffer& buffer = bufferOf(handle);
    toff_t target = offset;
    if (whence != SEEK_SET) {
        target += whence == SEEK_CUR ? buffer.pos() : buffer.size();
    }
    const bool inside = target <= static_cast<toff_t>(buffer.size());
    return inside && buffer.seek(static_cast<qint64>(target)) ? target : static_cast<toff_t>(-1);
}

Tiff open(QBuffer& buffer) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const TIFFErrorHandlerExtR quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), quiet, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), quiet, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), std::numeric_limits<int>::max());
    const TIFFReadWriteProc read = [](thandle_t handle, void* data, tmsize_t length) -> tmsize_t {
        return bufferOf(handle).read(static_cast<char*>(data), length);
    };
    const TIFFReadWriteProc write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const TIFFSizeProc size = [](thandle_t handle) -> toff_t { return bufferOf(handle).size(); };
    const TIFFCloseProc close = [](thandle_t) { return 0; };
    return {
        TIFFClientOpenExt("", "rm", &buffer, read, write, seek, close, size, nullptr, nullptr, options.get()),
        TIFFClose};
}

template <class Value>
Value field(const Tiff& tiff, int tag) {
    Value value{};
    TIFFGetFieldDefaulted(tiff.get(), tag, &value);
    return value;
}

/// The kinds that libtiff's RGBA reader gets wrong or refuses in 16 bits: grey with alpha, and inks.
bool needsOwnReading(const Tiff& tiff) {
    const int photometric = field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
    const int channels = field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const int bits = field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
    return ((photometric == PHOTOMETRIC_MINISBLACK && channels == 2) ||
            (photometric == PHOTOMETRIC_SEPARATED && channels == 4)) &&
           (bits == 8 || bits == 16) && field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
           TIFFIsTiled(tiff.get()) == 0;
}

cv::Mat readByLines(const Tiff& tiff, QSize size) {
    const int channels = field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const bool deep = field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == 16;
    cv::Mat samples(size.height(), size.width(), CV_MAKETYPE(deep ? CV_16U : CV_8U, channels));
    for (int y = 0; y < samples.rows; ++y) {
        if (TIFFReadScanline(tiff.get(), samples.ptr(y), y) != 1) {
            throw damaged();
        }
    }
    samples.convertTo(samples, CV_8U, deep ? 1.0 / 257 : 1);
    if (channels == 4) {
        uint32_t length = 0;
        char* profile = nullptr;
        TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &length, &profile);
        return inksToRgb(~samples, QByteArray(profile, length));
    }
    uint16_t extras = 0;
    uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    cv::Mat rgba(samples.size(), CV_8UC4);
    cv::mixChannels(samples, rgba, {0, 0, 0, 1, 0, 2, 1, 3});
    return overWhite(rgba, extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA ? Alpha::Premultiplied
                                                                            : Alpha::Straight);
}

cv::Mat readAsRgba(const Tiff& tiff, QSize size) {
    TIFFRGBAImage image{};
    std::array<char, 1024> objection{};
    if (TIFFRGBAImageBegin(&image, tiff.get(), 1, objection.data()) == 0) {
        throw Error(
            fill(tr("Pupil does not read this kind of TIFF (%1)."), QString::fromLatin1(objection.data())),
            tr("Save it as grey or RGB, with 8 or 16 bits per channel."));
    }
    const auto end = qScopeGuard([&] { TIFFRGBAImageEnd(&image); });
    image.req_orientation = image.orientation; // the rows as stored: libtiff can mirror, but not turn
    static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN, "libtiff's packed pixels are read as R, G, B, A bytes");
    cv::Mat rgba(size.height(), size.width(), CV_8UC4);
    if (TIFFRGBAImageGet(&image, rgba.ptr<uint32_t>(), size.width(), size.height()) == 0) {
        throw damaged();
    }
    return overWhite(rgba, Alpha::Premultiplied);
}

} // namespace

Stored readTiff(const QByteArray& bytes) {
    QBuffer buffer;
    buffer.setData(bytes);
    const Tiff tiff = buffer.open(QIODevice::ReadOnly) ? open(buffer) : Tiff(nullptr, TIFFClose);
    if (!tiff) {
        throw damaged();
    }
    const auto width = field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
    const auto height = field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
    const QSize size(static_cast<int>(width), static_cast<int>(height));
    if (field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
        return readWithOpenCv(bytes, size);
    }
    const auto turn = admit(width, height);
    return {.pixels = needsOwnReading(tiff) ? readByLines(tiff, size) : readAsRgba(tiff, size),
            .fullSize = size,
            .orientation = field<uint16_t>(tiff, TIFFTAG_ORIENTATION)};
}

} // namespace pupil::codec
