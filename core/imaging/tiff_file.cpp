#include "core/imaging/tiff_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/jpeg2000.h"
#include "core/imaging/plane_reader.h"

#include <QDataStream>
#include <QSet>

namespace pupil::codec {
namespace {

constexpr int aperioYcc = 33003;

TiffFile& tiffOf(thandle_t handle) {
    return *static_cast<TiffFile*>(handle);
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
            tr("Save it with 8 or 16 bits per channel, or as 32-bit floats."), Error::Kind::Unsupported);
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

/// Where a tag's values are, and how many.
std::pair<const char*, qsizetype> valuesOf(TIFF* tiff, const TIFFField* field) {
    const char* values = nullptr;
    uint16_t few = 0;
    uint32_t many = 0;
    if (field == nullptr) {
        return {};
    }
    const uint32_t tag = TIFFFieldTag(field);
    if (TIFFFieldSetGetCountSize(field) == 2) {
        TIFFGetField(tiff, tag, &few, &values);
    } else if (TIFFFieldSetGetCountSize(field) == 4) {
        TIFFGetField(tiff, tag, &many, &values);
    } else if (TIFFFieldDataType(field) == TIFF_ASCII && TIFFGetField(tiff, tag, &values) != 0) {
        many = qstrlen(values);
    }
    return {values, values != nullptr ? few + many : 0};
}

} // namespace

TiffFile::TiffFile(const QString& path) : m_file(path) {
    openToRead(m_file);
    m_tiff.reset(open());
    if (!m_tiff) {
        throw damaged();
    }
    m_directory = TIFFCurrentDirOffset(get());
}

TIFF* TiffFile::open() {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const TIFFErrorHandlerExtR quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), quiet, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), quiet, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), std::numeric_limits<int>::max());
    const TIFFReadWriteProc take = [](thandle_t handle, void* data, tmsize_t length) -> tmsize_t {
        return tiffOf(handle).m_file.read(static_cast<char*>(data), length);
    };
    const TIFFSeekProc seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        QFile& source = tiffOf(handle).m_file;
        const qint64 shift = tiffOf(handle).m_shift;
        toff_t target = offset + shift;
        if (whence != SEEK_SET) {
            target = offset + (whence == SEEK_CUR ? source.pos() : source.size());
        }
        return std::in_range<qint64>(target) && source.seek(static_cast<qint64>(target))
                   ? target - shift
                   : static_cast<toff_t>(-1);
    };
    const TIFFReadWriteProc write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const TIFFSizeProc length = [](thandle_t handle) -> toff_t { return tiffOf(handle).m_file.size(); };
    const TIFFCloseProc close = [](thandle_t) { return 0; };
    return TIFFClientOpenExt("", "rm", this, take, write, seek, close, length, nullptr, nullptr,
                             options.get());
}

// libtiff gives a directory's offset only once it has read all its tags, which a long stack cannot afford.
QList<toff_t> TiffFile::directories() {
    const bool isBig = TIFFIsBigTIFF(get()) != 0;
    QDataStream stream(&m_file);
    stream.setByteOrder(TIFFIsBigEndian(get()) != 0 ? QDataStream::BigEndian : QDataStream::LittleEndian);
    const auto numberAt = [&](quint64 offset, auto small) -> quint64 {
        quint64 big = 0;
        if (std::in_range<qint64>(offset) && m_file.seek(static_cast<qint64>(offset))) {
            isBig ? stream >> big : stream >> small;
        }
        return big + small;
    };
    QList<toff_t> offsets;
    QSet<toff_t> seen;
    for (toff_t offset = numberAt(isBig ? 8 : 4, quint32{}); offset != 0;) {
        const quint64 tags = numberAt(offset, quint16{});
        if (tags == 0 || tags > 0xffff || seen.contains(offset) || offsets.size() == 1 << 20) {
            throw damaged();
        }
        seen << offset;
        offsets << offset;
        offset = numberAt(offset + (isBig ? 8 + 20 * tags : 2 + 12 * tags), quint32{});
    }
    if (offsets.isEmpty()) {
        throw damaged();
    }
    return offsets;
}

bool TiffFile::tryTurnTo(toff_t directory) {
    m_shift = 0;
    if (m_directory != directory) {
        m_directory = TIFFSetSubDirectory(get(), directory) != 0 ? directory : 0;
    }
    return m_directory != 0;
}

void TiffFile::turnTo(toff_t directory, qint64 shift) {
    if (shift != m_shift) {
        m_directory = 0; // or libtiff would keep the strip that it has read
    }
    if (!tryTurnTo(directory)) {
        throw damaged();
    }
    m_shift = shift;
}

QByteArray TiffFile::bytes(int tag) const {
    const TIFFField* known = TIFFFindField(get(), tag, TIFF_ANY);
    const auto [values, length] = valuesOf(get(), known);
    return length > 0 ? QByteArray(values, length * std::max(1, TIFFFieldSetGetSize(known))) : QByteArray();
}

qsizetype TiffFile::count(int tag) const {
    return valuesOf(get(), TIFFFindField(get(), tag, TIFF_ANY)).second;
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

QList<toff_t> TiffFile::subdirectories() const {
    constexpr int most = 32;
    uint16_t length = 0;
    toff_t* offsets = nullptr;
    TIFFGetField(get(), TIFFTAG_SUBIFD, &length, &offsets);
    return {offsets, offsets + std::min<int>(length, most)};
}

bool TiffFile::isReduced() const {
    return (field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

bool TiffFile::isJpeg2000() const {
    constexpr std::array codes{aperioYcc, 33004, 33005, COMPRESSION_JP2000};
    return std::ranges::contains(codes, field(TIFFTAG_COMPRESSION));
}

cv::Mat TiffFile::plane(int sample, const QRect& area) {
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL);
    const auto turn = admit(area.width(), area.height());
    if (sample >= samples) {
        throw damaged();
    }
    if (m_last.directory != m_directory || m_last.shift != m_shift || m_last.area != area ||
        sample < m_last.first || sample >= m_last.first + std::ssize(m_last.planes)) {
        // Interleaved samples come out of one pass, as many as the memory allows.
        const qint64 together =
            std::clamp<qint64>(wholeSlideLimit / pixelsIn(area.size()), 1, isPlanar() ? 1 : samples - sample);
        m_last = {};
        Samples fresh{.directory = m_directory, .shift = m_shift, .area = area, .first = sample};
        std::generate_n(std::back_inserter(fresh.planes), together,
                        [&] { return cv::Mat(toCv(area).size(), CV_32F); });
        read(fresh);
        if (together == 1) {
            return fresh.planes.front();
        }
        m_last = std::move(fresh);
    }
    return m_last.planes[sample - m_last.first].clone();
}

// A strip is a tile as wide as the page.
void TiffFile::read(Samples& samples) {
    const QSize page = size();
    const qint64 across = isTiled() ? field<uint32_t>(TIFFTAG_TILEWIDTH) : page.width();
    const qint64 down = isTiled() ? field<uint32_t>(TIFFTAG_TILELENGTH)
                                  : std::min<qint64>(field<uint32_t>(TIFFTAG_ROWSPERSTRIP), page.height());
    const qint64 blockBytes = isTiled() ? TIFFTileSize(get()) : TIFFStripSize(get());
    if (across == 0 || down == 0 || across > pixelLimit / down || blockBytes <= 0 ||
        blockBytes > imageByteLimit) {
        throw damaged();
    }
    cv::Mat buffer(1, isJpeg2000() ? 0 : static_cast<int>(blockBytes), CV_8U);
    const QRect& area = samples.area;
    for (qint64 top = area.top() / down * down; top <= area.bottom(); top += down) {
        for (qint64 left = area.left() / across * across; left <= area.right(); left += across) {
            const QRect block(static_cast<int>(left), static_cast<int>(top),
                              static_cast<int>(std::min(across, page.width() - left)),
                              static_cast<int>(std::min(down, page.height() - top)));
            if (isJpeg2000()) {
                readJpeg2000Block(block, samples);
            } else {
                readBlock(block, buffer, samples);
            }
        }
    }
}

uint32_t TiffFile::blockAt(QPoint corner, int sample) const {
    const auto own = static_cast<uint16_t>(isPlanar() ? sample : 0);
    return isTiled() ? TIFFComputeTile(get(), corner.x(), corner.y(), 0, own)
                     : TIFFComputeStrip(get(), corner.y(), own);
}

void TiffFile::readBlock(const QRect& block, cv::Mat& buffer, Samples& samples) {
    const int bits = field(TIFFTAG_BITSPERSAMPLE);
    const int type = sampleType(field(TIFFTAG_SAMPLEFORMAT), bits);
    const int stride = isPlanar() ? 1 : field(TIFFTAG_SAMPLESPERPIXEL);
    const qint64 across = isTiled() ? field<uint32_t>(TIFFTAG_TILEWIDTH) : block.width();
    const qint64 rowBytes = (across * stride * bits + 7) / 8;
    const auto decode = isTiled() ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    if (decode(get(), blockAt(block.topLeft(), samples.first), buffer.data, buffer.cols) <
        block.height() * rowBytes) {
        throw damaged();
    }
    const QRect both = block & samples.area;
    const int first = (both.left() - block.left()) * stride + (isPlanar() ? 0 : samples.first);
    cv::Mat row;
    for (int y = both.top(); y <= both.bottom(); ++y) {
        unpackRow(buffer.data + (y - block.top()) * rowBytes, block.width() * stride, type, bits, row);
        const float* from = row.ptr<float>() + first;
        for (cv::Mat& values : samples.planes) {
            float* to = values.ptr<float>(y - samples.area.top()) + (both.left() - samples.area.left());
            for (qint64 x = 0, width = both.width(); x < width; ++x) {
                to[x] = from[x * stride];
            }
            ++from;
        }
    }
}

void TiffFile::readJpeg2000Block(const QRect& block, Samples& samples) {
    const uint32_t number = blockAt(block.topLeft(), samples.first);
    const uint64_t length = TIFFGetStrileByteCount(get(), number);
    const auto take = isTiled() ? TIFFReadRawTile : TIFFReadRawStrip;
    if (std::cmp_greater(length, std::min(m_file.size(), imageByteLimit))) {
        throw damaged();
    }
    QByteArray packed(static_cast<qsizetype>(length), '\0');
    if (take(get(), number, packed.data(), packed.size()) != packed.size()) {
        throw damaged();
    }
    Jpeg2000 image(packed);
    const QSize own = image.levels().first();
    const QSize tile(static_cast<int>(field<uint32_t>(TIFFTAG_TILEWIDTH)),
                     static_cast<int>(field<uint32_t>(TIFFTAG_TILELENGTH)));
    if (own.expandedTo(block.size()).boundedTo(tile.expandedTo(size())) != own ||
        image.components() != (isPlanar() ? 1 : field(TIFFTAG_SAMPLESPERPIXEL))) {
        throw damaged();
    }
    const std::vector<cv::Mat> planes = image.decode(field(TIFFTAG_COMPRESSION) == aperioYcc ||
                                                     field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR);
    const QRect both = block & samples.area;
    for (int sample = isPlanar() ? 0 : samples.first; cv::Mat& values : samples.planes) {
        planes[sample++](toCv(both.translated(-block.topLeft())))
            .copyTo(values(toCv(both.translated(-samples.area.topLeft()))));
    }
}

} // namespace pupil::codec
