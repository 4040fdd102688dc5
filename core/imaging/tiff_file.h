#pragma once

#include <QFile>
#include <QRect>

#include <opencv2/core.hpp>
#include <tiffio.h>

#include <memory>

namespace pupil::codec {

/// A TIFF that is read from its file as needed, with one of its directories current. All may throw an Error.
class TiffFile {
public:
    explicit TiffFile(const QString& path);

    [[nodiscard]] TIFF* get() const { return m_tiff.get(); }
    [[nodiscard]] const QFile& file() const { return m_file; }

    /// The offsets of all but the subdirectories.
    [[nodiscard]] QList<toff_t> directories();
    /// With a `shift`, the pixels are read from so many bytes after those that the directory names.
    void turnTo(toff_t directory, qint64 shift = 0);
    [[nodiscard]] bool tryTurnTo(toff_t directory);

    template <class Value = uint16_t>
    [[nodiscard]] Value field(int tag) const {
        Value value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }
    /// Of a text or an array of any type, in this machine's byte order. Empty if the tag is absent.
    [[nodiscard]] QByteArray bytes(int tag) const;
    [[nodiscard]] QByteArray text(int tag) const { return bytes(tag).constData(); }
    template <class Value>
    [[nodiscard]] QList<Value> array(int tag) const {
        const QByteArray all = bytes(tag);
        QList<Value> values(all.size() / sizeof(Value));
        std::copy_n(all.constData(), values.size() * sizeof(Value), reinterpret_cast<char*>(values.data()));
        return values;
    }
    [[nodiscard]] qsizetype count(int tag) const; ///< Of an array's values.

    [[nodiscard]] QSize size() const;
    [[nodiscard]] int firstExtraSample() const; ///< Its kind, or -1 if there is none.
    [[nodiscard]] QList<toff_t> subdirectories() const;
    [[nodiscard]] bool isReduced() const; ///< It is marked as a preview or a mask.
    [[nodiscard]] bool isJpeg2000() const;
    [[nodiscard]] bool isTiled() const { return TIFFIsTiled(get()) != 0; }
    [[nodiscard]] bool isPlanar() const { return field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE; }

    /// One sample of each pixel as floats, just as it is stored, in any layout and from 8 to 64 bits.
    [[nodiscard]] cv::Mat plane(int sample, const QRect& area);

private:
    /// Planes that were decoded together.
    struct Samples {
        toff_t directory = 0;
        qint64 shift = 0;
        QRect area;
        int first = 0;
        std::vector<cv::Mat> planes;
    };

    [[nodiscard]] TIFF* open();
    void read(Samples& samples);
    void readBlock(const QRect& block, cv::Mat& buffer, Samples& samples);
    void readJpeg2000Block(const QRect& block, Samples& samples);
    [[nodiscard]] uint32_t blockAt(QPoint corner, int sample) const;

    QFile m_file;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
    toff_t m_directory = 0;
    qint64 m_shift = 0;
    Samples m_last;
};

} // namespace pupil::codec
