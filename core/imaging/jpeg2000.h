// JPEG 2000 through OpenJPEG, for the files, TIFF tiles and DICOM frames that hold it.
#pragma once

#include <QBuffer>
#include <QList>
#include <QSize>

#include <opencv2/core/mat.hpp>
#include <openjpeg.h>

#include <memory>

namespace pupil::codec {

class Jpeg2000 {
public:
    /// Reads the header of a .jp2 file or a bare codestream. Throws an Error if it is damaged.
    explicit Jpeg2000(QByteArray bytes);

    [[nodiscard]] QList<QSize> levels() const; ///< The full size, then each half that can be decoded.
    [[nodiscard]] int components() const { return static_cast<int>(m_image->numcomps); }
    [[nodiscard]] int bits() const { return static_cast<int>(m_image->comps->prec); }
    [[nodiscard]] bool isSigned() const { return m_image->comps->sgnd != 0; }
    [[nodiscard]] bool endsInAlpha() const { return m_image->comps[components() - 1].alpha != 0; }
    [[nodiscard]] QByteArray profile() const;

    /// Floats of one size, with colours as RGB. `isYcc` is what the enclosing file says. Call it once.
    [[nodiscard]] std::vector<cv::Mat> decode(bool isYcc, int level = 0);

private:
    QBuffer m_buffer;
    std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> m_stream{nullptr, opj_stream_destroy};
    std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> m_codec{nullptr, opj_destroy_codec};
    std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> m_image{nullptr, opj_image_destroy};
    int m_resolutions = 1;
    bool m_convertsColours = false; ///< The codestream has its own transform to RGB.
};

/// Three planes of floats from full-range YCbCr to RGB, in place.
void yccToRgb(std::vector<cv::Mat>& planes, int bits);

} // namespace pupil::codec
