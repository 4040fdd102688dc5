#include "core/imaging/format.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace pupil {
namespace {

using Head = std::array<char, formatHeadLength>;

Head padded(QByteArrayView head) {
    Head bytes{};
    std::ranges::copy(head.left(formatHeadLength), bytes.begin());
    return bytes;
}

int little(const Head& head, int at, int bits = 32) {
    return static_cast<int>(qFromLittleEndian<quint32>(head.data() + at) & (~quint32{0} >> (32 - bits)));
}

QSize webpSize(const Head& head) {
    switch (head[15]) {
    case 'X':
        return {little(head, 24, 24) + 1, little(head, 27, 24) + 1};
    case 'L':
        return {little(head, 21, 14) + 1, (little(head, 21, 28) >> 14) + 1};
    default:
        return {little(head, 26, 14), little(head, 28, 14)};
    }
}

} // namespace

Format formatOf(QByteArrayView head) {
    using namespace Qt::StringLiterals;
    constexpr std::array bmpHeaderLengths{12, 40, 52, 56, 64, 108, 124};
    constexpr std::array heifBrands{"heic", "heix", "heim", "heis", "hevc",
                                    "hevx", "mif1", "msf1", "avif", "avis"};
    const Head bytes = padded(head);
    const auto has = [&](int at, const QByteArray& mark) { return head.mid(at).startsWith(mark); };

    if (has(0, "\xff\xd8\xff")) {
        return Format::Jpeg;
    }
    if (has(0, "\x89PNG")) {
        return Format::Png;
    }
    if (has(0, "GIF87a") || has(0, "GIF89a")) {
        return Format::Gif;
    }
    if (has(0, "RIFF") && has(8, "WEBP")) {
        return Format::WebP;
    }
    if (has(0, "II*\0"_ba) || has(0, "MM\0*"_ba) || has(0, "II+\0"_ba) || has(0, "MM\0+"_ba)) {
        return Format::Tiff;
    }
    if (has(0, "BM") && std::ranges::contains(bmpHeaderLengths, little(bytes, 14))) {
        return Format::Bmp;
    }
    if (has(4, "ftyp") && std::ranges::any_of(heifBrands, [&](const char* brand) { return has(8, brand); })) {
        return Format::Heif;
    }
    return Format::Unknown;
}

QSize declaredSize(Format format, QByteArrayView head) {
    const Head bytes = padded(head);
    switch (format) {
    case Format::Png:
        return {qFromBigEndian<qint32>(bytes.data() + 16), qFromBigEndian<qint32>(bytes.data() + 20)};
    case Format::Gif:
        return {little(bytes, 6, 16), little(bytes, 8, 16)};
    case Format::WebP:
        return webpSize(bytes);
    case Format::Bmp:
        // The oldest header has 16-bit sizes. In the others a negative height means top row first.
        return little(bytes, 14) == 12
                   ? QSize(little(bytes, 18, 16), little(bytes, 20, 16))
                   : QSize(little(bytes, 18), static_cast<int>(std::abs(qint64{little(bytes, 22)})));
    default:
        return {};
    }
}

} // namespace pupil
