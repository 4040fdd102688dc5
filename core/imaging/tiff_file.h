#pragma once

#include <QBuffer>

#include <opencv2/core.hpp>
#include <tiffio.h>

#include <memory>

namespace pupil::codec {

/// A TIFF in memory, with one of its pages current.
class TiffFile {
public:
    explicit TiffFile(const QByteArray& bytes); ///< Throws an Error if it is damaged.

    [[nodiscard]] TIFF* get() const { return m_tiff.get(); }
    template <class Value = uint16_t>
    [[nodiscard]] Value field(int tag) const {
        Value value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }
    [[nodiscard]] QSize size() const;
    [[nodiscard]] int firstExtraSample() const; ///< Its kind, or -1 if there is none.

    /// One sample of each pixel as floats, just as it is stored, in any layout and from 8 to 64 bits.
    [[nodiscard]] cv::Mat plane(int sample) const;

private:
    QBuffer m_buffer;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
};

} // namespace pupil::codec
