#include "core/imaging/slide_source.h"

#include <openslide/openslide.h>

#include <memory>

namespace pupil {
namespace {

class OpenSlideFile : public SlideSource {
public:
    explicit OpenSlideFile(openslide_t* slide) : m_slide(slide, openslide_close) {
        // Some scanners describe the whole glass, of which they scanned a corner.
        m_bounds = QRectF(property(OPENSLIDE_PROPERTY_NAME_BOUNDS_X).toDouble(),
                          property(OPENSLIDE_PROPERTY_NAME_BOUNDS_Y).toDouble(),
                          property(OPENSLIDE_PROPERTY_NAME_BOUNDS_WIDTH).toDouble(),
                          property(OPENSLIDE_PROPERTY_NAME_BOUNDS_HEIGHT).toDouble());
        for (int level = 0; level < openslide_get_level_count(slide); ++level) {
            levels << sizeOf(level);
        }
        pixelSize = property(OPENSLIDE_PROPERTY_NAME_MPP_X).toDouble();
        if (const int64_t length = openslide_get_icc_profile_size(slide); length > 0) {
            profile.resize(length);
            openslide_read_icc_profile(slide, profile.data());
        }
        if (const QByteArray ground = QByteArray::fromHex(property(OPENSLIDE_PROPERTY_NAME_BACKGROUND_COLOR));
            ground.size() == 3) {
            std::ranges::copy(ground, m_ground.val);
        }
    }

    cv::Mat read(int level, const QRect& area) override {
        static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN,
                      "OpenSlide's packed pixels are read as B, G, R, A bytes");
        cv::Mat bgra(area.height(), area.width(), CV_8UC4);
        const QPointF corner = m_bounds.topLeft() +
                               QPointF(area.topLeft()) * openslide_get_level_downsample(m_slide.get(), level);
        openslide_read_region(m_slide.get(), bgra.ptr<uint32_t>(), qRound64(corner.x()), qRound64(corner.y()),
                              level, area.width(), area.height());
        cv::Mat rgb(bgra.size(), CV_8UC3);
        const auto* from = bgra.ptr<cv::Vec4b>();
        std::transform(from, from + bgra.total(), rgb.ptr<cv::Vec3b>(), [this](const cv::Vec4b& pixel) {
            const cv::Vec3b own(pixel[2], pixel[1], pixel[0]); // premultiplied
            return pixel[3] == 255 ? own : own + m_ground * (1 - pixel[3] / 255.0);
        });
        return problem().isEmpty() ? rgb : cv::Mat();
    }

    [[nodiscard]] QString problem() const override {
        return QString::fromUtf8(openslide_get_error(m_slide.get()));
    }

private:
    [[nodiscard]] QByteArray property(const char* name) const {
        return openslide_get_property_value(m_slide.get(), name);
    }

    [[nodiscard]] QSize sizeOf(int level) const {
        int64_t width = 0;
        int64_t height = 0;
        openslide_get_level_dimensions(m_slide.get(), level, &width, &height);
        const QSizeF size = m_bounds.isEmpty()
                                ? QSizeF(static_cast<double>(width), static_cast<double>(height))
                                : m_bounds.size() / openslide_get_level_downsample(m_slide.get(), level);
        return size.boundedTo({1e9, 1e9}).expandedTo({1, 1}).toSize();
    }

    std::unique_ptr<openslide_t, decltype(&openslide_close)> m_slide;
    QRectF m_bounds;
    cv::Vec3b m_ground{255, 255, 255};
};

} // namespace
} // namespace pupil

extern "C" Q_DECL_EXPORT pupil::SlideSource* pupilOpenSlide(const char* file) {
    openslide_t* slide = openslide_open(file);
    return slide != nullptr ? new pupil::OpenSlideFile(slide) : nullptr;
}
