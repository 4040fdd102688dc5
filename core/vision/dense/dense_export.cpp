#include "core/vision/dense/dense_export.h"

#include "core/base/json_lists.h"
#include "core/report/render.h"
#include "core/task/matrices.h"

#include <QFileInfo>

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil {

void addRowsOfCells(Graph& graph, int64_t maps) {
    const std::string last = graph.nodes.back().output;
    graph.add("Transpose", {graph.add("Reshape", {last, graph.wholes({maps, -1})})},
              {{"perm", Graph::Numbers{1, 0}}});
}

double checkedDifference(const Graph& graph, const OnnxShapes& shapes, Job& job,
                         const std::function<at::Tensor(const cv::Mat&, const at::Tensor&)>& gapsOf) {
    const QByteArray file = onnxBytes(graph, shapes, {});
    cv::dnn::Net net = cv::dnn::readNetFromONNX(file.constData(), file.size());
    double largest = 0;
    constexpr int images = 2;
    for (int number = 0; number < images; ++number) {
        job.report(tr("Checking the export"), number, images);
        cv::RNG random(number + 1);
        std::vector<cv::Mat> planes(shapes.planes);
        cv::Mat blob(std::vector{1, shapes.planes, graph.height, graph.width}, CV_32F);
        for (int i = 0; cv::Mat& plane : planes) {
            plane.create(8 << number, 8 << number, CV_8U);
            random.fill(plane, cv::RNG::UNIFORM, 0, 256);
            cv::resize(plane, plane, {graph.width, graph.height}, 0, 0, cv::INTER_CUBIC);
            plane.convertTo(cv::Mat(plane.size(), CV_32F, blob.ptr(0, i++)), CV_32F, 1.0 / 255);
        }
        cv::Mat input;
        cv::merge(planes, input);
        net.setInput(blob);
        const cv::Mat theirs = net.forward();
        largest = std::max(largest, gapsOf(input, asTensor(theirs)).nan_to_num(1).max().item<double>());
    }
    if (constexpr double allowed = 2e-3; largest > allowed) {
        throw Error(
            fill(tr("The export was not written, because its answers differ from Pupil's by %1."), largest),
            tr("Use the model through Pupil's command line, and report this."), Error::Kind::Failure);
    }
    return largest;
}

CheckedOnnx describedExport(const QString& backbone, const QStringList& classes, const Framing& framing,
                            const QString& path, const char* snippet, QJsonObject fields) {
    QJsonObject metadata{{"model", backbone},
                         {"input",
                          "float32 planes, as a rule RGB, from 0 to 1, as 1 x planes x height x width; the "
                          "graph normalises them"}};
    for (const QJsonObject json = toJson(framing); const QString& key : json.keys()) {
        if (json[key].isString() || json[key].isDouble() || json[key].isBool()) {
            metadata[key] = json[key].toVariant().toString();
        }
    }
    fields["path"] = compactText(QJsonArray{QFileInfo(path).absoluteFilePath()}).sliced(1).chopped(1);
    fields["classes"] = compactText(toJsonArray(classes));
    fields["tile"] = framing.tile;
    fields["is_plain"] = !framing.exposure.range && framing.exposure.channels.isEmpty();
    return {.metadata = metadata, .python = render(snippet, fields)};
}

} // namespace pupil
