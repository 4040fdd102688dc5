#include "core/imaging/format.h"

#include <QRegularExpression>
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

bool isNetpbm(QByteArrayView head) {
    static const QRegularExpression start(R"(^P[1-6]\s+(#|\d+\s+[\d#]))");
    return head.startsWith('P') && start.match(QString::fromLatin1(head)).hasMatch();
}

QSize netpbmSize(QByteArrayView file) {
    static const QRegularExpression header(R"(^P\d(?:\s|#[^\r\n]*+)++(\d++)(?:\s|#[^\r\n]*+)++(\d++))");
    const QRegularExpressionMatch match = header.match(QString::fromLatin1(file.left(1 << 16)));
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

/// Old scanners leave out the preamble, and begin with one of the first elements of group 8.
bool isBareDicom(const Head& head) {
    constexpr std::array firstElements{0x00, 0x05, 0x08, 0x16};
    const QByteArrayView kind(head.data() + 4, 2);
    const bool isShort = little(head, 4) > 0 && little(head, 4) < 128;
    return little(head, 0, 16) == 8 && std::ranges::contains(firstElements, little(head, 2, 16)) &&
           (isShort || kind == "UL" || kind == "CS" || kind == "UI");
}

} // namespace

Format formatOf(QByteArrayView head) {
    using namespace Qt::StringLiterals;
    constexpr std::array bmpHeaderLengths{12, 40, 52, 56, 64, 108, 124};
    constexpr std::array heifBrands{"heic", "heix", "heim", "heis", "hevc",
                                    "hevx", "mif1", "msf1", "avif", "avis"};
    const Head bytes = padded(head);
    const auto has = [&](int at, const QByteArray& mark) { return head.mid(at).startsWith(mark); };

    const auto hasBrand = [&](const char* brand) { return has(8, brand); };
    const auto matches = std::to_array<std::pair<Format, bool>>({
        // First, because the 128 bytes before its mark are free, and often those of a TIFF.
        {Format::Dicom, has(128, "DICM") || isBareDicom(bytes)},
        {Format::Jpeg, has(0, "\xff\xd8\xff")},
        {Format::Png, has(0, "\x89PNG")},
        {Format::Gif, has(0, "GIF87a") || has(0, "GIF89a")},
        {Format::WebP, has(0, "RIFF") && has(8, "WEBP")},
        {Format::Tiff, has(0, "II*\0"_ba) || has(0, "MM\0*"_ba) || has(0, "II+\0"_ba) || has(0, "MM\0+"_ba)},
        {Format::Bmp, has(0, "BM") && std::ranges::contains(bmpHeaderLengths, little(bytes, 14))},
        {Format::Heif, has(4, "ftyp") && std::ranges::any_of(heifBrands, hasBrand)},
        {Format::Jpeg2000, has(4, "jP  \r\n") || has(0, "\xff\x4f\xff\x51")},
        {Format::Netpbm, isNetpbm(head)},
    });
    const auto found = std::ranges::find_if(matches, &std::pair<Format, bool>::second);
    return found != matches.end() ? found->first : Format::Unknown;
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
    case Format::Netpbm:
        return netpbmSize(head);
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
