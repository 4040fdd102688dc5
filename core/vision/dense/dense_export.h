// What the ONNX files of dense networks share.
#pragma once

#include "core/base/summary.h"
#include "core/imaging/framing.h"
#include "core/jobs/job.h"
#include "core/nn/onnx/onnx_file.h"

#include <ATen/core/Tensor.h>
#include <opencv2/core/mat.hpp>

namespace pupil {

/// Ends a graph, whose last node gives so many maps of one image, with a row for each of their cells.
void addRowsOfCells(Graph& graph, int64_t maps);

/// Runs a graph in OpenCV on a few inputs, and returns the largest of what `gapsOf` makes of each and its
/// rows. Throws an Error if that is too large.
double
checkedDifference(const Graph& graph, const OnnxShapes& shapes, Job& job,
                  const std::function<at::Tensor(const cv::Mat& input, const at::Tensor& rows)>& gapsOf);

struct DenseExport {
    QString path;
    QString backbone;
    QStringList classes;
    Framing framing;
    double difference = 0;
    QJsonObject metadata; ///< Texts, beside those on the input.
    const char* snippet;  ///< The template of the lines that run it.
    QJsonObject fields;   ///< For those, beside the input's.
};

[[nodiscard]] Summary writeDenseExport(const Graph& graph, const OnnxShapes& shapes, DenseExport own);

} // namespace pupil
