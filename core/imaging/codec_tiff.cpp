// An ordinary TIFF goes through libtiff's RGBA reader, which knows palettes, inks, YCbCr and both kinds of
// alpha. Measurements are read plane by plane.
#include "core/base/text.h"
#include "core/imaging/codecs.h"
#include "core/imaging/tiff_file.h"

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
           TIFFIsTiled(tiff.get()) == 0;
}

cv::Mat readByLines(const TiffFile& tiff, QSize size) {
    const int channels = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    const bool deep = tiff.field(TIFFTAG_BITSPERSAMPLE) == 16;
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
    cv::Mat rgba(samples.size(), CV_8UC4);
    cv::mixChannels(samples, rgba, {0, 0, 0, 1, 0, 2, 1, 3});
    return overWhite(rgba, tiff.firstExtraSample() == EXTRASAMPLE_ASSOCALPHA ? Alpha::Premultiplied
                                                                             : Alpha::Straight);
}

cv::Mat readAsRgba(const TiffFile& tiff, QSize size) {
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

cv::Mat coloursOf(const TiffFile& tiff) {
    const auto turn = admit(tiff.size().width(), tiff.size().height());
    return needsOwnReading(tiff) ? readByLines(tiff, tiff.size()) : readAsRgba(tiff, tiff.size());
}

struct TiffPage {
    toff_t offset = 0;
    Depth depth;
    bool hasPlanes = false; ///< Its samples mean something one by one, which inks and YCbCr do not.
    bool hasColours = true; ///< coloursOf() can read it.
};

TiffPage currentPage(const TiffFile& tiff) {
    const int photometric = tiff.field(TIFFTAG_PHOTOMETRIC);
    const int bits = tiff.field(TIFFTAG_BITSPERSAMPLE);
    const int format = tiff.field(TIFFTAG_SAMPLEFORMAT);
    const int samples = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    TiffPage page{.offset = TIFFCurrentDirOffset(tiff.get()),
                  .hasPlanes = photometric <= PHOTOMETRIC_PALETTE && bits >= 8};
    if (!page.hasPlanes) {
        page.depth.channels = page.depth.shown = samples == 1 && photometric != PHOTOMETRIC_PALETTE ? 1 : 3;
        return page;
    }
    const int colours = photometric == PHOTOMETRIC_RGB && samples >= 3 ? 3 : 1;
    const bool hasAlpha = samples == colours + 1 && tiff.firstExtraSample() != EXTRASAMPLE_UNSPECIFIED;
    page.depth = deepDepth(bits, samples);
    page.depth.full =
        format == SAMPLEFORMAT_IEEEFP ? 1 : std::exp2(format == SAMPLEFORMAT_INT ? bits - 1 : bits) - 1;
    // Programs that write measurements mark a second or a fourth one as alpha by default.
    page.depth.shown = hasAlpha && bits == 8 ? samples : colours;
    page.hasColours =
        (bits == 8 || bits == 16) && format != SAMPLEFORMAT_IEEEFP && (samples == colours || hasAlpha);
    return page;
}

/// Without previews and masks.
std::vector<TiffPage> pagesOf(const TiffFile& tiff) {
    std::vector pages{currentPage(tiff)};
    while (TIFFLastDirectory(tiff.get()) == 0) {
        if (TIFFReadDirectory(tiff.get()) == 0) {
            throw damaged();
        }
        if ((tiff.field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            pages.push_back(currentPage(tiff));
        }
    }
    return pages;
}

void turnTo(const TiffFile& tiff, const TiffPage& page) {
    if (TIFFCurrentDirOffset(tiff.get()) != page.offset &&
        TIFFSetSubDirectory(tiff.get(), page.offset) == 0) {
        throw damaged();
    }
}

cv::Mat planeOf(const TiffFile& tiff, const std::vector<TiffPage>& pages, int channel) {
    auto page = pages.begin();
    for (; channel >= page->depth.channels; ++page) {
        channel -= page->depth.channels;
    }
    turnTo(tiff, *page);
    cv::Mat plane;
    if (!page->hasPlanes) {
        cv::extractChannel(coloursOf(tiff), plane, channel);
        return plane;
    }
    plane = tiff.plane(channel);
    return tiff.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? cv::Mat(page->depth.full - plane)
                                                                     : plane;
}

} // namespace

Stored readTiff(const QByteArray& bytes, const Wish& wish) {
    const auto tiff = std::make_shared<TiffFile>(bytes);
    Stored stored{.fullSize = tiff->size(), .orientation = tiff->field(TIFFTAG_ORIENTATION)};
    const std::vector<TiffPage> pages = pagesOf(*tiff);
    const TiffPage& first = pages.front();
    stored.depth = std::ranges::max(pages, {}, [](const TiffPage& page) { return page.depth.bits; }).depth;
    stored.depth.pages = static_cast<int>(pages.size());
    stored.depth.shown = first.depth.shown;
    stored.depth.channels = 0;
    for (const TiffPage& page : pages) {
        stored.depth.channels = std::min(stored.depth.channels + page.depth.channels, 1 << 20);
    }
    stored.plane = [tiff, pages](int channel) { return planeOf(*tiff, pages, channel); };
    if (first.hasColours && !wish.picksChannels && !(wish.keepsBits && first.depth.isDeep())) {
        turnTo(*tiff, first);
        stored.pixels = coloursOf(*tiff);
    }
    return stored;
}

} // namespace pupil::codec
