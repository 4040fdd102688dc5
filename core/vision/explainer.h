#pragma once

// Questions to a model about one image. Rectangles are in shares of the image's width and height.

#include "core/vision/classifier.h"

#include <QRectF>

namespace pupil {

struct Question {
    QRectF crop{0, 0, 1, 1};  ///< Any other takes the place of the model's region.
    QList<QRectF> covers;     ///< Painted over in grey.
    std::optional<int> label; ///< The class of the heat map; by default the likeliest.
    Looks looks = Looks::One;

    [[nodiscard]] bool changesImage() const { return crop != Question().crop || !covers.isEmpty(); }
};

struct Reply {
    Prediction prediction;
    cv::Mat vector;      ///< As in Outputs.
    int label = 0;       ///< Of the heat map.
    cv::Mat heat;        ///< Levels from 0 to 1.
    QRectF heatArea;     ///< What the network saw: less than the crop, or with padding more.
    bool isPart = false; ///< That area is the model's region, or the tile that speaks most for the class.
};

/// An image, decoded once for many questions. Any thread may ask.
class Explainer {
public:
    Explainer(Classifier classifier, QString path);
    [[nodiscard]] Reply ask(const Question& question) const;
    void saveWithHeat(const Reply& reply, const QString& path) const;

private:
    Classifier m_classifier;
    QString m_path;
    Image m_image;
};

struct Likeness {
    int item = 0; ///< Its position in Dataset::items.
    float cosine = 0;
};

/// The training images with outputs that are most like `vector`, the nearest first.
[[nodiscard]] QList<Likeness> nearestInTraining(const cv::Mat& vector, const Outputs& outputs,
                                                const Dataset& dataset, int count);

} // namespace pupil
