#include "tests/support/specimens.h"

#include "core/base/random.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <tiffio.h>

namespace pupil::test {
namespace {

/// Each row from its highest bit on, and filled up to a whole byte.
QByteArray packedRows(const cv::Mat& block, int bits) {
    if (bits == static_cast<int>(8 * block.elemSize1())) {
        return {block.ptr<char>(), static_cast<qsizetype>(block.total() * block.elemSize())};
    }
    const int rowBits = block.cols * block.channels() * bits;
    const int rowBytes = (rowBits + 7) / 8;
    QByteArray bytes(qsizetype{rowBytes} * block.rows, 0);
    for (int y = 0; y < block.rows; ++y) {
        for (int i = 0; i < rowBits; ++i) {
            const int bit = block.ptr<quint16>(y)[i / bits] >> (bits - 1 - i % bits) & 1;
            bytes[y * rowBytes + i / 8] = static_cast<char>(bytes[y * rowBytes + i / 8] | bit << (7 - i % 8));
        }
    }
    return bytes;
}

void writeBlocks(TIFF* tiff, const cv::Mat& values, int sample, int bits, bool tiled) {
    constexpr int side = 16;
    cv::Mat padded;
    cv::copyMakeBorder(values, padded, 0, side, 0, side, cv::BORDER_CONSTANT);
    for (int y = 0; y < values.rows; y += side) {
        for (int x = 0; x < (tiled ? values.cols : 1); x += side) {
            QByteArray bytes =
                packedRows(padded(tiled ? cv::Rect(x, y, side, side)
                                        : cv::Rect(0, y, values.cols, std::min(side, values.rows - y)))
                               .clone(),
                           bits);
            tiled
                ? TIFFWriteTile(tiff, bytes.data(), x, y, 0, sample)
                : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), bytes.data(), bytes.size());
        }
    }
}

void writePage(TIFF* tiff, const std::vector<cv::Mat>& samples, const StackLayout& layout) {
    const cv::Mat& first = samples.front();
    const int bits = layout.bits > 0 ? layout.bits : static_cast<int>(8 * first.elemSize1());
    const int wholeFormat =
        first.depth() == CV_16S || first.depth() == CV_32S ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, first.cols);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, first.rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(samples.size()));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 first.depth() == CV_32F || first.depth() == CV_64F ? SAMPLEFORMAT_IEEEFP : wholeFormat);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    const std::vector<uint16_t> extras(samples.size() - 1, EXTRASAMPLE_UNSPECIFIED);
    if (!extras.empty()) {
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    }
    for (const int tag : layout.tiled ? std::vector{TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}
                                      : std::vector{TIFFTAG_ROWSPERSTRIP}) {
        TIFFSetField(tiff, tag, 16);
    }
    cv::Mat joined;
    cv::merge(samples, joined);
    for (int sample = 0; const cv::Mat& values : layout.planar ? samples : std::vector{joined}) {
        writeBlocks(tiff, values, sample++, bits, layout.tiled);
    }
    TIFFWriteDirectory(tiff);
}

} // namespace

cv::Mat readings(cv::Size size, int depth, double mean, double deviation, int seed) {
    cv::Mat values(size, CV_64F);
    cv::RNG(Random{static_cast<std::uint64_t>(seed)}.next()).fill(values, cv::RNG::NORMAL, mean, deviation);
    values.convertTo(values, depth);
    return values;
}

QString putStack(const Folder& folder, const QString& path, const std::vector<cv::Mat>& planes,
                 const StackLayout& layout) {
    const QString file = folder.put(path, QByteArray());
    TIFF* tiff = TIFFOpen(QFile::encodeName(file).constData(), layout.bigEndian ? "wb" : "wl");
    for (size_t i = 0; i < (layout.asSamples ? 1 : planes.size()); ++i) {
        writePage(tiff, layout.asSamples ? planes : std::vector{planes[i]}, layout);
    }
    TIFFClose(tiff);
    return file;
}

void putDimAndBright(const Folder& folder, int each) {
    for (int i = 0; i < 2 * each; ++i) {
        folder.put(fill("%1/%2.png", i < each ? "dim" : "bright", i),
                   encode(readings({32, 32}, CV_16U, i < each ? 300 : 600, 20, i), ".png"));
    }
}

cv::Mat plate(cv::Size size, int seed, std::optional<cv::Point> mark) {
    cv::Mat grey;
    cv::resize(readings({size.width / 12, size.height / 2}, CV_8U, 140, 10, seed), grey, size);
    cv::Mat pixels;
    cv::cvtColor(grey, pixels, cv::COLOR_GRAY2RGB);
    if (mark) {
        pixels(cv::Rect(*mark, cv::Size(8, 8))) = cv::Scalar(220, 30, 30);
    }
    return pixels;
}

cv::Point markOf(cv::Size size, int seed) {
    Random random{static_cast<std::uint64_t>(seed), 1};
    return {random.below(size.width - 8), random.below(size.height - 8)};
}

void putPlates(const Folder& folder, cv::Size size, int good, int marked, int firstSeed) {
    for (int seed = firstSeed; seed < firstSeed + good + marked; ++seed) {
        const bool isGood = seed < firstSeed + good;
        folder.put(fill("%1/%2.png", isGood ? "good" : "marked", seed),
                   plate(size, seed, isGood ? std::nullopt : std::optional(markOf(size, seed))));
    }
}

QString putClip(const Folder& folder, const QString& name, const QList<cv::Scalar>& colours, int framesEach,
                int seed) {
    const cv::Size size(64, 48);
    cv::VideoWriter writer(folder.put(name, QByteArray()).toStdString(), cv::CAP_OPENCV_MJPEG,
                           cv::VideoWriter::fourcc('M', 'J', 'P', 'G'), 10, size);
    for (int i = 0; i < colours.size() * framesEach; ++i) {
        cv::Mat frame = scene(1000 * seed + i, size) / 4;
        frame += colours[i / framesEach];
        cv::cvtColor(frame, frame, cv::COLOR_RGB2BGR);
        writer.write(frame);
    }
    return folder.filePath(name);
}

} // namespace pupil::test
