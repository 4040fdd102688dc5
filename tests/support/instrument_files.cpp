#include "tests/support/instrument_files.h"

#include "core/base/text.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil::test {
namespace {

QByteArray bytesOfPixels(const cv::Mat& pixels) {
    const cv::Mat own = pixels.clone();
    return {own.ptr<char>(), static_cast<qsizetype>(own.total() * own.elemSize())};
}

QByteArray longBytes(qsizetype number) {
    return wordBytes({static_cast<quint16>(number), static_cast<quint16>(number >> 16)});
}

/// A tag's type and its values, which are of 16 or 32 bits.
using TiffTags = QMap<quint16, std::pair<quint16, QByteArray>>;
constexpr quint16 textType = 2;
constexpr quint16 shortType = 3;
constexpr quint16 longType = 4;
constexpr quint16 ratioType = 5;

qsizetype appended(QByteArray& file, const QByteArray& bytes) {
    const qsizetype offset = file.size();
    file += bytes + QByteArray(bytes.size() % 2, '\0');
    return offset;
}

/// Appends its pixels to the file, and returns the tags that tell where they are.
TiffTags blocksOf(const TiffContent& page, QByteArray& file) {
    QByteArray offsets;
    QByteArray lengths;
    const cv::Size block = page.tile > 0 ? cv::Size(page.tile, page.tile) : page.pixels.size();
    for (int top = 0; top < page.pixels.rows; top += block.height) {
        for (int left = 0; left < page.pixels.cols; left += block.width) {
            cv::Mat padded;
            cv::copyMakeBorder(page.pixels, padded, 0, block.height, 0, block.width, cv::BORDER_REPLICATE);
            padded = padded({cv::Point(left, top), block});
            QByteArray bytes = page.compression == 1 ? bytesOfPixels(padded) : jpeg2000Of(padded);
            bytes = page.compression == 1 ? bytes : bytes.mid(bytes.indexOf("\xff\x4f\xff\x51"));
            offsets += longBytes(appended(file, bytes));
            lengths += longBytes(bytes.size());
        }
    }
    if (page.tile == 0) {
        return {{273, {longType, offsets}}, {279, {longType, lengths}}};
    }
    const int times = std::max(1, page.repeatedTo.area() / block.area());
    return {{322, {longType, longBytes(page.tile)}},
            {323, {longType, longBytes(page.tile)}},
            {324, {longType, offsets.repeated(times)}},
            {325, {longType, lengths.repeated(times)}}};
}

TiffTags tagsOf(const TiffContent& page) {
    const auto word = [](auto value) {
        return std::pair(shortType, wordBytes({static_cast<quint16>(value)}));
    };
    const cv::Size size = page.repeatedTo.empty() ? page.pixels.size() : page.repeatedTo;
    const int ordinary = page.pixels.channels() < 3 ? 1 : 2;
    TiffTags tags{{254, {longType, longBytes(page.isReduced ? 1 : 0)}},
                  {256, word(size.width)},
                  {257, word(size.height)},
                  {258, word(8 * page.pixels.elemSize1())},
                  {259, word(page.compression)},
                  {262, word(page.photometric < 0 ? ordinary : page.photometric)},
                  {270, {textType, page.description + '\0'}},
                  {277, word(page.pixels.channels())},
                  {282, {ratioType, longBytes(std::lround(100 * page.resolution)) + longBytes(100)}},
                  {296, word(page.unit)},
                  {339, word(page.pixels.depth() == CV_8S || page.pixels.depth() == CV_16S ? 2 : 1)}};
    if (page.pixels.channels() == 4) {
        tags[338] = word(2);
    }
    return tags;
}

qsizetype appendedDirectory(QByteArray& file, const TiffTags& tags, qsizetype next) {
    QByteArray directory = wordBytes({static_cast<quint16>(tags.size())});
    for (const auto& [tag, content] : tags.asKeyValueRange()) {
        const auto& [type, values] = content;
        directory += wordBytes({tag, type}) + longBytes(values.size() >> (type - textType)) +
                     (values.size() > 4 ? longBytes(appended(file, values)) : values.leftJustified(4, '\0'));
    }
    return appended(file, directory + longBytes(next));
}

QByteArray bytesOfElements(const DicomElements& elements) {
    QByteArray bytes;
    for (const auto& [tag, value] : elements.asKeyValueRange()) {
        const QByteArray even = value + QByteArray(value.size() % 2, ' ');
        bytes += wordBytes({static_cast<quint16>(tag >> 16), static_cast<quint16>(tag)}) +
                 longBytes(even.size()) + even;
    }
    return bytes;
}

} // namespace

// By hand, because libtiff cannot let many tiles share their bytes. The last page comes first.
QString putTiff(const Folder& folder, const QString& path, const QList<TiffContent>& pages) {
    QByteArray file("II*\0....", 8);
    QList<qsizetype> later;
    for (const TiffContent& page : pages | std::views::reverse) {
        TiffTags tags = tagsOf(page);
        tags.insert(blocksOf(page, file));
        for (int i = 0; i < page.subdirectories; ++i) {
            tags[330] = {longType, tags[330].second + longBytes(later.takeFirst())};
        }
        later.prepend(appendedDirectory(file, tags, later.value(0)));
    }
    return folder.put(path, file.replace(4, 4, longBytes(later.first())));
}

QByteArray omeOf(const QList<std::pair<QString, QString>>& images) {
    QString xml = R"(<?xml version="1.0" encoding="UTF-8"?><OME UUID="urn:uuid:own">)";
    for (int number = 0; const auto& [attributes, children] : images) {
        xml +=
            fill(R"(<Image Name="image %1"><Pixels %2>%3</Pixels></Image>)", ++number, attributes, children);
    }
    return xml.toUtf8() + "</OME>";
}

QByteArray jpeg2000Of(const cv::Mat& pixels) {
    cv::Mat bgr = pixels.clone();
    if (pixels.channels() == 3) {
        cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
    }
    return encode(bgr, ".jp2", {cv::IMWRITE_JPEG2000_COMPRESSION_X1000, 1000});
}

DicomElements dicomImage(const cv::Mat& grey) {
    const auto bits = static_cast<quint16>(8 * grey.elemSize());
    return {{0x0028'0002, wordBytes({1})},
            {0x0028'0004, "MONOCHROME2"},
            {0x0028'0010, wordBytes({static_cast<quint16>(grey.rows)})},
            {0x0028'0011, wordBytes({static_cast<quint16>(grey.cols)})},
            {0x0028'0100, wordBytes({bits})},
            {0x0028'0101, wordBytes({bits})},
            {0x0028'0103, wordBytes({0})},
            {0x7fe0'0010, bytesOfPixels(grey)}};
}

QByteArray wordBytes(const QList<quint16>& words) {
    QByteArray bytes;
    for (const quint16 word : words) {
        bytes.append(static_cast<char>(word)).append(static_cast<char>(word >> 8));
    }
    return bytes;
}

QByteArray dicomItems(const QList<DicomElements>& items) {
    QByteArray bytes;
    for (const DicomElements& item : items) {
        bytes += bytesOfElements({{0xfffe'e000, bytesOfElements(item)}});
    }
    return bytes;
}

QByteArray dicomOf(const DicomElements& elements) {
    const QByteArray syntax =
        wordBytes({2, 0x10}) + "UI" + wordBytes({18}) + QByteArray("1.2.840.10008.1.2\0", 18);
    return QByteArray(128, '\0') + "DICM" + wordBytes({2, 0}) + "UL" + wordBytes({4}) +
           longBytes(syntax.size()) + syntax + bytesOfElements(elements);
}

} // namespace pupil::test
