// An ordinary TIFF goes through libtiff's RGBA reader, which knows palettes, inks, YCbCr and both kinds of
// alpha. Measurements are read plane by plane.
#include "core/imaging/tiff_page.h"

#include "core/base/text.h"
#include "core/imaging/colour_profile.h"
#include "core/imaging/plane_reader.h"
#include "core/imaging/transparency.h"

#include <QScopeGuard>

#include <array>

namespace pupil::codec {
namespace {

/// The kinds that libtiff's RGBA reader gets wrong or refuses in 16 bits: grey with alpha, and inks.
bool needsOwnReading(const TiffFile& tiff) {
    const int photometric = tiff.field(TIFFTAG_PHOTOMETRIC);
    const int channels = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    const int bits = tiff.field(TIFFTAG_BITSPERSAMPLE);
    return ((photometric == PHOTOMETRIC_MINISBLACK && channels == 2) ||
            (photometric == PHOTOMETRIC_SEPARATED && channels == 4)) &&
           (bits == 8 || bits == 16) && tiff.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
           !tiff.isTiled();
}

cv::Mat bytesOfSamples(TiffFile& tiff, const QRect& area) {
    return mergedPlanes(tiff.field(TIFFTAG_SAMPLESPERPIXEL), CV_8U,
                        tiff.field(TIFFTAG_BITSPERSAMPLE) == 16 ? 1.0 / 257 : 1,
                        [&](int sample) { return tiff.plane(sample, area); });
}

cv::Mat readBySamples(TiffFile& tiff, const QRect& area) {
    const cv::Mat samples = bytesOfSamples(tiff, area);
    if (samples.channels() == 4) {
        return inksToRgb(~samples, tiff.bytes(TIFFTAG_ICCPROFILE));
    }
    cv::Mat rgba(samples.size(), CV_8UC4);
    cv::mixChannels(samples, rgba, {0, 0, 0, 1, 0, 2, 1, 3});
    return rgba;
}

cv::Mat readAsRgba(const TiffFile& tiff, const QRect& area) {
    TIFFRGBAImage image{};
    std::array<char, 1024> objection{};
    if (TIFFRGBAImageBegin(&image, tiff.get(), 1, objection.data()) == 0) {
        throw Error(
            fill(tr("Pupil does not read this kind of TIFF (%1)."), QString::fromLatin1(objection.data())),
            tr("Save it as grey or RGB, with 8 or 16 bits per channel."), Error::Kind::Unsupported);
    }
    const auto end = qScopeGuard([&] { TIFFRGBAImageEnd(&image); });
    image.req_orientation = image.orientation; // the rows as stored: libtiff can mirror, but not turn
    // Whole tiles or rows, because libtiff misplaces the pixels of some kinds within one.
    const qint64 across = tiff.isTiled() ? tiff.field<uint32_t>(TIFFTAG_TILEWIDTH) : tiff.size().width();
    const qint64 down = tiff.field<uint32_t>(tiff.isTiled() ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    if (across == 0 || down == 0) {
        throw damaged();
    }
    const QRect read(
        QPoint(static_cast<int>(area.x() / across * across), static_cast<int>(area.y() / down * down)),
        QPoint(
            static_cast<int>(std::min<qint64>((area.right() / across + 1) * across, tiff.size().width()) - 1),
            area.bottom()));
    const auto turn = admit(read.width(), read.height());
    image.col_offset = read.x();
    image.row_offset = read.y();
    static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN, "libtiff's packed pixels are read as R, G, B, A bytes");
    cv::Mat rgba(read.height(), read.width(), CV_8UC4);
    if (TIFFRGBAImageGet(&image, rgba.ptr<uint32_t>(), read.width(), read.height()) == 0) {
        throw damaged();
    }
    return read == area ? rgba : rgba(toCv(area.translated(-read.topLeft()))).clone();
}

void requireKnownCompression(const TiffFile& tiff) {
    if (const uint16_t code = tiff.field(TIFFTAG_COMPRESSION);
        TIFFIsCODECConfigured(code) == 0 && !tiff.isJpeg2000()) {
        throw Error(fill(tr("Pupil does not read this kind of TIFF (compression %1)."), code),
                    tr("Save it uncompressed, or with LZW, Deflate or JPEG."), Error::Kind::Unsupported);
    }
}

/// The colours beneath a cut-out's clear pixels are mostly one, where measurements differ everywhere.
bool isBlankBeneath(TiffFile& tiff, const QRect& area, const cv::Mat& isClear) {
    for (int sample = 0; sample + 1 < tiff.field(TIFFTAG_SAMPLESPERPIXEL); ++sample) {
        double low = 0;
        double high = 0;
        cv::minMaxLoc(tiff.plane(sample, area), &low, &high, nullptr, nullptr, isClear);
        if (low != high) {
            return false;
        }
    }
    return true;
}

} // namespace

TiffPage pageOf(const TiffFile& tiff, bool isLiteral) {
    const int bits = tiff.field(TIFFTAG_BITSPERSAMPLE);
    const int format = tiff.field(TIFFTAG_SAMPLEFORMAT);
    const int samples = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    const bool isDecodedToRgb = tiff.isJpeg2000() && samples == 3;
    const int photometric = isDecodedToRgb ? PHOTOMETRIC_RGB : tiff.field(TIFFTAG_PHOTOMETRIC);
    TiffPage page{.hasPlanes = photometric <= PHOTOMETRIC_PALETTE && bits >= 8};
    if (!page.hasPlanes) {
        page.depth.channels = page.depth.shown = samples == 1 && photometric != PHOTOMETRIC_PALETTE ? 1 : 3;
        return page;
    }
    page.colours = photometric == PHOTOMETRIC_RGB && samples >= 3 ? 3 : 1;
    page.marksAlpha = samples == page.colours + 1 && tiff.firstExtraSample() != EXTRASAMPLE_UNSPECIFIED;
    page.depth = deepDepth(bits, samples);
    page.depth.full =
        format == SAMPLEFORMAT_IEEEFP ? 1 : std::exp2(format == SAMPLEFORMAT_INT ? bits - 1 : bits) - 1;
    page.depth.shown = page.marksAlpha && bits == 8 ? samples : page.colours;
    page.hasColours = (bits == 8 || bits == 16) && format != SAMPLEFORMAT_IEEEFP &&
                      (samples == page.colours || page.marksAlpha);
    if (tiff.isJpeg2000()) {
        page.hasColours = page.hasColours && isDecodedToRgb;
    }
    if (format == SAMPLEFORMAT_INT && !isLiteral) {
        page.depth.bits = std::max(bits, 16); // negative values need a range
        page.hasColours = false;
    }
    return page;
}

bool isTransparency(TiffFile& tiff, const TiffPage& page) {
    if (tiff.firstExtraSample() == EXTRASAMPLE_ASSOCALPHA || tiff.count(TIFFTAG_ICCPROFILE) > 0) {
        return true;
    }
    // Arrays with their channels first are written so, and hardly any drawing.
    const bool isArray = tiff.text(TIFFTAG_IMAGEDESCRIPTION).startsWith("{\"shape\"");
    if (isArray && tiff.isPlanar()) {
        return false;
    }
    const QSize middle = tiff.size().boundedTo({4096, 4096});
    const QRect area(
        {(tiff.size().width() - middle.width()) / 2, (tiff.size().height() - middle.height()) / 2}, middle);
    requireKnownCompression(tiff);
    const cv::Mat last = tiff.plane(page.colours, area);
    const cv::Mat isClear = last == 0;
    const int clear = cv::countNonZero(isClear);
    const int opaque = cv::countNonZero(last == page.depth.full);
    const int between = static_cast<int>(last.total()) - clear - opaque;
    if (opaque > 0 && opaque >= between) {
        return true;
    }
    if (clear == 0) { // a veil
        return !isArray && cv::countNonZero(last != last.at<float>(0)) == 0;
    }
    return between > 0 && clear >= between && (opaque > 0 || !isArray) && isBlankBeneath(tiff, area, isClear);
}

Alpha alphaOf(const TiffFile& tiff) {
    return needsOwnReading(tiff) && tiff.firstExtraSample() != EXTRASAMPLE_ASSOCALPHA ? Alpha::Straight
                                                                                      : Alpha::Premultiplied;
}

cv::Mat coloursOf(TiffFile& tiff, const QRect& area) {
    requireKnownCompression(tiff);
    if (tiff.isJpeg2000()) {
        return bytesOfSamples(tiff, area);
    }
    return needsOwnReading(tiff) ? readBySamples(tiff, area) : readAsRgba(tiff, area);
}

cv::Mat planeOf(TiffFile& tiff, int channel, const QRect& area) {
    requireKnownCompression(tiff);
    const TiffPage page = pageOf(tiff, false);
    if (!page.hasPlanes) {
        const cv::Mat colours = coloursOf(tiff, area);
        return floatsOf(colours.channels() == 4 ? flatten(colours, alphaOf(tiff), true) : colours, channel);
    }
    const cv::Mat plane = tiff.plane(channel, area);
    return tiff.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? cv::Mat(page.depth.full - plane)
                                                                     : plane;
}

} // namespace pupil::codec
