// What the ONNX files of dense networks share.
#pragma once

#include "core/imaging/framing.h"
#include "core/vision/export/onnx_export.h"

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

/// All of an export but its graph and its check. `snippet` names the template of the lines that run it, and
/// `fields` are for those, beside the ones about its input.
[[nodiscard]] CheckedOnnx describedExport(const QString& backbone, const QStringList& classes,
                                          const Framing& framing, const QString& path, const char* snippet,
                                          QJsonObject fields);

} // namespace pupil
