// JPEG 2000 through OpenJPEG, for the files, TIFF tiles and DICOM frames that hold it.
#pragma once

#include <QByteArray>
#include <QList>
#include <QSize>

#include <opencv2/core/mat.hpp>

#include <memory>

namespace pupil::codec {

class Jpeg2000 {
public:
    /// Reads the header of a .jp2 file or a bare codestream. Throws an Error if it is damaged.
    explicit Jpeg2000(QByteArray bytes);
    Jpeg2000(const Jpeg2000&) = delete;
    Jpeg2000& operator=(const Jpeg2000&) = delete;
    ~Jpeg2000();

    [[nodiscard]] QList<QSize> levels() const; ///< The full size, then each half that can be decoded.
    [[nodiscard]] int components() const;
    [[nodiscard]] int bits() const;
    [[nodiscard]] bool isSigned() const;
    [[nodiscard]] bool endsInAlpha() const;
    [[nodiscard]] QByteArray profile() const;

    /// Floats of one size, with colours as RGB. `isYcc` is what the enclosing file says. Call it once.
    [[nodiscard]] std::vector<cv::Mat> decode(bool isYcc, int level = 0);

private:
    struct Decoder;
    std::unique_ptr<Decoder> m_decoder;
};

/// Three planes of floats from full-range YCbCr to RGB, in place.
void yccToRgb(std::vector<cv::Mat>& planes, int bits);

} // namespace pupil::codec
