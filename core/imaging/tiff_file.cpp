#include "core/imaging/tiff_file.h"

#include "core/base/text.h"
#include "core/imaging/codecs.h"
#include "core/imaging/decode.h"

namespace pupil::codec {
namespace {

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

TIFF* openTiff(QBuffer& buffer) {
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
    return TIFFClientOpenExt("", "rm", &buffer, read, write, seek, close, size, nullptr, nullptr,
                             options.get());
}

/// OpenCV's type for a sample, or -1 for whole numbers that are packed across bytes.
int sampleType(int format, int bits) {
    static const std::map<std::pair<int, int>, int> types{
        {{SAMPLEFORMAT_UINT, 8}, CV_8U},     {{SAMPLEFORMAT_UINT, 16}, CV_16U},
        {{SAMPLEFORMAT_UINT, 32}, CV_32U},   {{SAMPLEFORMAT_UINT, 64}, CV_64U},
        {{SAMPLEFORMAT_INT, 8}, CV_8S},      {{SAMPLEFORMAT_INT, 16}, CV_16S},
        {{SAMPLEFORMAT_INT, 32}, CV_32S},    {{SAMPLEFORMAT_INT, 64}, CV_64S},
        {{SAMPLEFORMAT_IEEEFP, 16}, CV_16F}, {{SAMPLEFORMAT_IEEEFP, 32}, CV_32F},
        {{SAMPLEFORMAT_IEEEFP, 64}, CV_64F}};
    format = format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format;
    if (const auto found = types.find({format, bits}); found != types.end()) {
        return found->second;
    }
    if (format != SAMPLEFORMAT_UINT || bits > 16) {
        throw Error(
            fill(tr("Pupil does not read this kind of TIFF (%1-bit samples of format %2)."), bits, format),
            tr("Save it with 8 or 16 bits per channel, or as 32-bit floats."));
    }
    return -1;
}

/// The first `count` samples of a row, as floats.
void unpackRow(uchar* row, int count, int type, int bits, cv::Mat& floats) {
    if (type >= 0) {
        cv::Mat(1, count, type, row).convertTo(floats, CV_32F);
        return;
    }
    floats.create(1, count, CV_32F);
    quint32 held = 0;
    for (int i = 0, heldBits = 0; i < count; ++i) {
        for (; heldBits < bits; heldBits += 8) {
            held = held << 8 | *row++;
        }
        heldBits -= bits;
        floats.at<float>(i) = static_cast<float>(held >> heldBits & ((1U << bits) - 1));
    }
}

} // namespace

TiffFile::TiffFile(const QByteArray& bytes) {
    m_buffer.setData(bytes);
    m_tiff.reset(m_buffer.open(QIODevice::ReadOnly) ? openTiff(m_buffer) : nullptr);
    if (!m_tiff) {
        throw damaged();
    }
}

QSize TiffFile::size() const {
    const auto side = [this](int tag) {
        return static_cast<int>(std::min<uint32_t>(field<uint32_t>(tag), std::numeric_limits<int>::max()));
    };
    return {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
}

int TiffFile::firstExtraSample() const {
    uint16_t count = 0;
    uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 ? kinds[0] : -1;
}

cv::Mat TiffFile::plane(int sample) const {
    const auto turn = admit(size().width(), size().height());
    const int bits = field(TIFFTAG_BITSPERSAMPLE);
    const int type = sampleType(field(TIFFTAG_SAMPLEFORMAT), bits);
    const bool isApart = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int stride = isApart ? 1 : field(TIFFTAG_SAMPLESPERPIXEL);
    const auto own = static_cast<uint16_t>(isApart ? sample : 0);

    // A strip is a tile as wide as the page.
    cv::Mat values(size().height(), size().width(), CV_32F);
    const bool isTiled = TIFFIsTiled(get()) != 0;
    const qint64 across = isTiled ? field<uint32_t>(TIFFTAG_TILEWIDTH) : values.cols;
    const qint64 down = field<uint32_t>(isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const qint64 rowBytes = (across * stride * bits + 7) / 8;
    const qint64 blockBytes = isTiled ? TIFFTileSize(get()) : TIFFStripSize(get());
    if (across == 0 || down == 0 || blockBytes <= 0 || blockBytes > pictureByteLimit) {
        throw damaged();
    }
    cv::Mat block(1, static_cast<int>(blockBytes), CV_8U);
    cv::Mat row;
    for (qint64 top = 0; top < values.rows; top += down) {
        for (qint64 left = 0; left < values.cols; left += across) {
            const qint64 length = isTiled ? TIFFReadTile(get(), block.data, left, top, 0, own)
                                          : TIFFReadEncodedStrip(get(), TIFFComputeStrip(get(), top, own),
                                                                 block.data, blockBytes);
            const qint64 rows = std::min(down, values.rows - top);
            const auto columns = static_cast<int>(std::min(across, values.cols - left));
            if (length < rows * rowBytes) {
                throw damaged();
            }
            for (qint64 y = 0; y < rows; ++y) {
                unpackRow(block.data + y * rowBytes, columns * stride, type, bits, row);
                const float* from = row.ptr<float>() + sample - own;
                float* to = values.ptr<float>(static_cast<int>(top + y)) + left;
                for (qint64 x = 0; x < columns; ++x) {
                    to[x] = from[x * stride];
                }
            }
        }
    }
    return values;
}

} // namespace pupil::codec
