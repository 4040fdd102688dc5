#pragma once

// A model for other programs.

#include "core/tasks/images/classifier.h"

namespace pupil {

inline constexpr int fixedBatchLimit = 4096;

/// Writes the file only if it passes the ONNX checker and OpenCV's DNN module gets Pupil's probabilities from
/// it on some drawn pictures. Returns the largest difference. With no batch size, the file takes any.
double exportOnnx(const Classifier& classifier, const QString& path, std::optional<int> batchSize, Job& job);

/// The weights under timm's names, and nothing about the pictures that they came from.
void exportWeights(const Classifier& classifier, const QString& path);

} // namespace pupil
