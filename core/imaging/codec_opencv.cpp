#include "core/imaging/codecs.h"
#include "core/imaging/colour_profile.h"
#include "core/imaging/transparency.h"

#include <QRegularExpression>
#include <QtEndian>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <bit>

namespace pupil::codec {
namespace {

constexpr qsizetype firstChunk = 8;

/// Of the PNG's chunk that begins there, by its own word.
qsizetype endOfChunk(QByteArrayView png, qsizetype at) {
    return at + 12 + qsizetype{qFromBigEndian<quint32>(png.constData() + at)};
}

/// OpenCV takes as much memory as a chunk claims, up to 2 GB, before it finds that the file is shorter.
QByteArray wholeChunksOf(const QByteArray& png) {
    qsizetype end = firstChunk;
    while (end + 4 <= png.size() && endOfChunk(png, end) <= png.size()) {
        end = endOfChunk(png, end);
    }
    return png.left(end);
}

/// A grey PNG can name one value as transparent, which OpenCV does not report. Returns it on the scale
/// of the decoded pixels, or -1.
int transparentGrey(QByteArrayView png) {
    constexpr qsizetype depthAt = 24;
    if (!png.startsWith("\x89PNG")) {
        return -1;
    }
    for (qsizetype at = firstChunk; at + 10 <= png.size(); at = endOfChunk(png, at)) {
        if (png.sliced(at + 4, 4) == "tRNS") {
            const int value = static_cast<uchar>(png[at + 8]) << 8 | static_cast<uchar>(png[at + 9]);
            const int depth = static_cast<uchar>(png[depthAt]);
            return depth < 8 ? value * 255 / ((1 << depth) - 1) : value;
        }
    }
    return -1;
}

/// OpenCV takes a BMP with the 12-byte header for grey unless it is asked for colour.
bool isOldestBmp(QByteArrayView bytes) {
    return bytes.startsWith("BM") && bytes.mid(14).startsWith('\x0c');
}

/// A BMP's colour masks lie at one place whatever its header, but OpenCV finds those of 32 bits only in a
/// header that has an alpha mask too, and those of 16 bits only after a header that has none.
QByteArray withReadableMasks(QByteArray bmp) {
    constexpr int pixelsAt = 10;
    constexpr int headerAt = 14;
    constexpr int alphaMaskAt = 66;
    constexpr quint32 bitFields = 3;
    const auto number = [&](int at) { return qFromLittleEndian<quint32>(bmp.constData() + at); };
    if (!bmp.startsWith("BM") || bmp.size() < alphaMaskAt || isOldestBmp(bmp) || number(30) != bitFields) {
        return bmp;
    }
    if (bmp.at(28) == 16) {
        qToLittleEndian<quint32>(40, bmp.data() + headerAt);
    } else if (number(headerAt) < 56) {
        const quint32 pixels = number(pixelsAt);
        bmp.insert(alphaMaskAt, 4, '\0');
        qToLittleEndian<quint32>(pixels + 4, bmp.data() + pixelsAt);
        qToLittleEndian<quint32>(56, bmp.data() + headerAt);
    }
    return bmp;
}

/// What OpenCV is given. It cannot read a last number that nothing follows.
QByteArray decodable(const QByteArray& bytes, const Wish& wish) {
    if (bytes.startsWith("P2") || bytes.startsWith("P3")) {
        return bytes + '\n';
    }
    if (bytes.startsWith("\x89PNG")) {
        return wholeChunksOf(bytes);
    }
    return wish.isLiteral ? bytes : withReadableMasks(bytes);
}

/// The decoded value of white. A PGM or PPM names its own, and OpenCV scales only bytes written as text.
int whiteOf(const QByteArray& bytes, const cv::Mat& pixels) {
    static const QRegularExpression header(R"(\AP[2356](?:(?:\s|#[^\r\n]*+)++(\d++)){3})");
    const bool isDeep = pixels.depth() == CV_16U;
    if (bytes.startsWith("P5") || bytes.startsWith("P6") || (isDeep && bytes.startsWith('P'))) {
        if (const int named = header.match(QString::fromLatin1(bytes.left(1 << 16))).captured(1).toInt();
            named > 0) {
            return named;
        }
    }
    return isDeep ? 65535 : 255;
}

int groundUnder(const cv::Mat& grey, const cv::Mat& isClear, int white) {
    cv::Mat levels;
    grey.convertTo(levels, CV_8U, 255.0 / white);
    cv::Mat rgba;
    cv::merge(std::vector<cv::Mat>{levels, levels, levels, ~isClear}, rgba);
    return groundFor(rgba);
}

QByteArray metadataOf(int kind, const std::vector<int>& kinds, const std::vector<cv::Mat>& metadata) {
    const auto found = std::ranges::find(kinds, kind);
    if (found == kinds.end()) {
        return {};
    }
    const cv::Mat& block = metadata.at(found - kinds.begin());
    return {block.ptr<char>(), static_cast<qsizetype>(block.total())};
}

} // namespace

Stored readWithOpenCv(const QByteArray& bytes, QSize declared, const Wish& wish) {
    const auto turn = admit(declared.width(), declared.height());
    std::vector<int> kinds;
    std::vector<cv::Mat> metadata;
    const QByteArray input = decodable(bytes, wish);
    // IMREAD_UNCHANGED is the one mode that keeps alpha, and it leaves EXIF orientation to the caller.
    cv::Mat pixels = cv::imdecodeWithMetadata(
        cv::_InputArray(reinterpret_cast<const uchar*>(input.constData()), static_cast<int>(input.size())),
        kinds, metadata, isOldestBmp(bytes) ? cv::IMREAD_COLOR : cv::IMREAD_UNCHANGED);
    if (pixels.empty()) {
        throw damaged();
    }

    Stored stored{.fullSize = {pixels.cols, pixels.rows},
                  .orientation = exifOrientation(metadataOf(cv::IMAGE_METADATA_EXIF, kinds, metadata))};
    const int white = whiteOf(bytes, pixels);
    const int key = pixels.channels() == 1 ? transparentGrey(bytes) : -1;
    const cv::Mat isClear = key >= 0 ? cv::Mat(pixels == key) : cv::Mat();
    if (pixels.channels() > 1) {
        cv::cvtColor(pixels, pixels, pixels.channels() == 4 ? cv::COLOR_BGRA2RGBA : cv::COLOR_BGR2RGB);
    }
    if (!wish.isLiteral) {
        convertToSrgb(pixels, metadataOf(cv::IMAGE_METADATA_ICCP, kinds, metadata));
    }
    if (key >= 0) {
        pixels.setTo(wish.isLiteral ? white : groundUnder(pixels, isClear, white) * white / 255, isClear);
    }
    if (pixels.depth() == CV_16U) {
        stored.depth =
            deepDepth(std::bit_width(static_cast<unsigned>(white)), std::min(3, pixels.channels()));
        stored.depth.full = white;
        if (wish.keepsBits || wish.picksChannels) {
            setPlanes(stored, pixels);
            return stored;
        }
    }
    if (white != 255) {
        pixels.convertTo(pixels, CV_8U, 255.0 / white);
    }
    if (pixels.channels() == 1) {
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2RGB);
    }
    stored.pixels = pixels.channels() == 4 ? flatten(pixels, Alpha::Straight, wish.isLiteral) : pixels;
    return stored;
}

} // namespace pupil::codec
