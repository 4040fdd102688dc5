#include "core/vision/dense/object_table.h"

#include "core/imaging/viewing.h"
#include "core/metrics/regions.h"

namespace pupil {
namespace {

using Cells = QHash<QString, QString>; ///< By their headers.

QString measureText(double value) {
    return QString::number(value, 'g', 10);
}

QStringList intensityHeaders(int channel) {
    return {fill("intensity_mean_%1", channel + 1), fill("intensity_min_%1", channel + 1),
            fill("intensity_max_%1", channel + 1)};
}

Cells shapeCells(const Mask& mask, std::optional<double> pixelSize) {
    const RegionShape shape = shapeOf(mask);
    const double unit = pixelSize.value_or(1);
    return {{"area", measureText(shape.area * unit * unit)},
            {"perimeter", measureText(shape.perimeter * unit)},
            {"equivalent_diameter", measureText(shape.equivalentDiameter() * unit)},
            {"major_axis", measureText(shape.majorAxis * unit)},
            {"minor_axis", measureText(shape.minorAxis * unit)},
            {"unit", pixelSize ? "µm" : "px"},
            {"eccentricity", measureText(shape.eccentricity())},
            {"solidity", measureText(shape.area / shape.convexArea)},
            {"centroid_x", measureText(shape.centroid.x())},
            {"centroid_y", measureText(shape.centroid.y())},
            {"count", toText(shape.parts)}};
}

/// Fills a row for each of the answer's masks, and returns the channels.
QList<int> measure(const Prediction& answer, const Exposure& exposure, std::span<Cells> rows, Job& job) {
    const QList<Box> boxes = answer.objects.value_or(QList<Box>());
    QList<int> channels;
    const Depth depth = forEachChannel(answer.path, exposure, [&](int channel, const cv::Mat& values) {
        const QStringList headers = intensityHeaders(channels.emplace_back(channel));
        for (qsizetype i = 0; i < boxes.size(); ++i) {
            job.yield();
            const Intensity own = intensityIn(boxes[i].mask, answer.size, values);
            rows[i].insert({{headers[0], measureText(own.mean)},
                            {headers[1], measureText(own.lowest)},
                            {headers[2], measureText(own.highest)}});
        }
    });
    for (qsizetype i = 0; i < boxes.size(); ++i) {
        job.yield();
        rows[i].insert(shapeCells(boxes[i].mask, depth.stack.pixelSize));
    }
    return channels;
}

} // namespace

QList<QStringList> objectTableOf(const QList<Prediction>& answers, const ObjectModel::Description& model,
                                 bool hasMasks, Job& job) {
    QList<Cells> rows;
    QMap<int, QStringList> intensities;
    for (qsizetype done = 0; const Prediction& answer : answers) {
        job.report(tr("Measuring"), done++, answers.size());
        const qsizetype first = rows.size();
        for (const Box& box : answer.objects.value_or(QList<Box>())) {
            rows.append({{"path", answer.path},
                         {"class", model.classes[box.label]},
                         {"score", model.values.isEmpty() ? QString::number(box.score, 'f', 4) : QString()},
                         {"left", QString::number(box.area.x(), 'f', 2)},
                         {"top", QString::number(box.area.y(), 'f', 2)},
                         {"width", QString::number(box.area.width(), 'f', 2)},
                         {"height", QString::number(box.area.height(), 'f', 2)},
                         {"number", toText(rows.size() - first + 1)},
                         {"problem", answer.note}});
        }
        if (!answer.objects) {
            rows.append({{"path", answer.path}, {"problem", answer.note}});
        } else if (hasMasks && rows.size() > first) {
            for (const int channel : measure(answer, model.exposure, std::span(rows).subspan(first), job)) {
                intensities[channel] = intensityHeaders(channel);
            }
        }
    }
    QStringList headers{"path", "class", "score", "left", "top", "width", "height"};
    if (hasMasks) {
        headers += QStringList{"area",
                               "perimeter",
                               "equivalent_diameter",
                               "major_axis",
                               "minor_axis",
                               "unit",
                               "eccentricity",
                               "solidity",
                               "centroid_x",
                               "centroid_y",
                               model.values.isEmpty() ? "number" : "count"};
    }
    std::ranges::copy(intensities | std::views::join, std::back_inserter(headers));
    QList<QStringList> table{headers << "problem"};
    for (const Cells& row : std::as_const(rows)) {
        std::ranges::transform(headers, std::back_inserter(table.emplace_back()),
                               [&](const QString& header) { return row.value(header); });
    }
    return table;
}

} // namespace pupil
