#pragma once

#include "core/device/backend.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/stack.h>
#include <opencv2/core/mat.hpp>

#include <span>

namespace pupil {

/// A copy of a tensor of floats with two axes.
[[nodiscard]] inline cv::Mat toMatrix(const at::Tensor& tensor) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    return cv::Mat(static_cast<int>(plain.size(0)), static_cast<int>(plain.size(1)), CV_32F, plain.data_ptr())
        .clone();
}

/// The same floats, which the matrix must keep alive.
[[nodiscard]] inline at::Tensor asTensor(const cv::Mat& matrix) {
    return at::from_blob(matrix.data, {matrix.rows, matrix.cols}, {static_cast<int64_t>(matrix.step1()), 1});
}

/// Images of one size, with the channels last. They stay bytes if they are, which cross to a device in
/// a quarter of the time that floats take.
[[nodiscard]] inline at::Tensor stackOf(std::span<const cv::Mat> images, at::Device device) {
    const at::ScalarType type = images.front().depth() == CV_8U ? at::kByte : at::kFloat;
    const int planes = images.front().channels();
    std::vector<at::Tensor> views;
    for (const cv::Mat& image : images) {
        views.push_back(at::from_blob(image.data, {image.rows, image.cols, planes}, type));
    }
    at::Tensor stack = at::empty({std::ssize(images), images.front().rows, images.front().cols, planes},
                                 at::TensorOptions(type).pinned_memory(device.is_cuda()));
    return sentTo(at::stack_out(stack, views), device);
}

} // namespace pupil
