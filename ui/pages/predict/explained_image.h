#pragma once

#include "core/vision/explainer.h"
#include "core/vision/heat_map.h"
#include "ui/canvas/image_view.h"

namespace pupil::ui {

/// An image on which a crop and covers can be dragged out, under a heat map.
class ExplainedImage : public ImageView {
    Q_OBJECT
public:
    enum class Tool { Cover, Crop, Move };

    void setTool(Tool tool);
    /// Levels from 0 to 1; none hide it. `isPart` frames the area.
    void setHeat(const cv::Mat& levels, const QRectF& area, bool isPart);
    void setHeatLook(double opacity, bool isOutlined);
    void setCrop(const QRectF& crop);
    [[nodiscard]] const QImage& heat() const { return m_heat; }
    void clearChanges();
    [[nodiscard]] const Question& changes() const { return m_changes; } ///< Its crop and its covers.

Q_SIGNALS:
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QTransform toWidget() const; ///< From shares of the image.

    Tool m_tool = Tool::Move;
    Question m_changes;
    Question m_beforeDrag;
    QPointF m_anchor;
    QImage m_heat;
    QList<QList<QPointF>> m_outlines;
    QRectF m_heatArea;
    double m_opacity = usualHeatOpacity;
    bool m_isOutlined = true;
    bool m_isPart = false;
};

[[nodiscard]] QImage heatImage(const cv::Mat& levels); ///< At full opacity.

} // namespace pupil::ui
