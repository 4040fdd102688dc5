#include "core/vision/dense/dense_export.h"

#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/report/render.h"
#include "core/task/matrices.h"

#include <QFileInfo>
#include <QJsonDocument>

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

Summary writeDenseExport(const Graph& graph, const OnnxShapes& shapes, DenseExport own) {
    const auto listText = [](const QStringList& texts) {
        return QString::fromUtf8(QJsonDocument(toJsonArray(texts)).toJson(QJsonDocument::Compact));
    };
    own.metadata["model"] = own.backbone;
    own.metadata["classes"] = listText(own.classes);
    own.metadata["input"] = "float32 planes, as a rule RGB, from 0 to 1, as 1 x planes x height x width; the "
                            "graph normalises them";
    for (const QJsonObject framing = toJson(own.framing); const QString& key : framing.keys()) {
        if (framing[key].isString() || framing[key].isDouble() || framing[key].isBool()) {
            own.metadata[key] = framing[key].toVariant().toString();
        }
    }
    writeFile(own.path, onnxBytes(graph, shapes, own.metadata));
    const Exposure& exposure = own.framing.exposure;
    own.fields["path"] = listText({QFileInfo(own.path).absoluteFilePath()}).sliced(1).chopped(1);
    own.fields["classes"] = listText(own.classes);
    own.fields["width"] = graph.width;
    own.fields["height"] = graph.height;
    own.fields["tile"] = own.framing.tile;
    own.fields["is_plain"] = !exposure.range && exposure.channels.isEmpty();
    const QString snippet = render(own.snippet, own.fields);
    return {.json = {{"path", own.path}, {"max_difference", own.difference}, {"python", snippet}},
            .lines = {fill(tr("Wrote %1"), own.path),
                      fill(tr("Its answers differ from Pupil's by at most %1."), own.difference),
                      u'\n' + snippet}};
}

} // namespace pupil
