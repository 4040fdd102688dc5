#include "core/tasks/segment/pixel_head.h"

#include "core/annotations/masks.h"
#include "core/imaging/channels.h"
#include "core/imaging/pipeline.h"
#include "core/task/matrices.h"

#include <ATen/CPUGeneratorImpl.h>
#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

constexpr int64_t hiddenWidth = 32;
constexpr double mapsWeight = 0.25; ///< Beside the filters, of which there are far fewer.

/// Each plane at three blurs, and of their mean the edges and the blobs at three more, beside its
/// surroundings' spread.
at::Tensor filtersOf(const cv::Mat& pixels) {
    std::vector<cv::Mat> planes;
    cv::split(pixels, planes);
    planes.resize(std::min<size_t>(planes.size(), viewedPlanes));
    std::vector<at::Tensor> all;
    const auto blurred = [](const cv::Mat& plane, double spread) {
        cv::Mat own;
        cv::GaussianBlur(plane, own, {}, spread);
        return own;
    };
    const auto add = [&](const cv::Mat& plane) { all.push_back(asTensor(plane).clone()); };
    cv::Mat grey = cv::Mat::zeros(pixels.size(), CV_32F);
    for (cv::Mat& plane : planes) {
        plane.convertTo(plane, CV_32F, 1.0 / 255);
        grey += plane / static_cast<double>(planes.size());
        for (const double spread : {0.7, 1.6, 4.0}) {
            add(blurred(plane, spread));
        }
    }
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(grey, mean, deviation);
    grey = (grey - mean[0]) / (deviation[0] + 0.01);
    for (const double spread : {1.0, 2.5, 6.0}) {
        const cv::Mat own = blurred(grey, spread);
        cv::Mat across;
        cv::Mat down;
        cv::Sobel(own, across, CV_32F, 1, 0);
        cv::Sobel(own, down, CV_32F, 0, 1);
        cv::magnitude(across, down, across);
        add(own);
        add(across);
        add(own - blurred(own, 1.5 * spread));
    }
    return at::stack(all);
}

} // namespace

PixelMaps pixelMapsOf(const Image& image, DenseNetwork* network, int side) {
    const at::NoGradGuard noGradients;
    const int step = network != nullptr && network->backbone().patch > 0 ? network->backbone().patch : 16;
    const QSize size = image.fullSize.boundedTo(image.fullSize.scaled(side, side, Qt::KeepAspectRatio));
    const auto rounded = [step](int length) { return step * std::max(2, qRound(1.0 * length / step)); };
    const Pipeline pipeline({.size = rounded(size.width()), .height = rounded(size.height())});
    const cv::Mat pixels = pipeline.render(pipeline.presize(image));
    PixelMaps maps;
    if (network != nullptr) {
        PackedWeights packed;
        maps = network->DenseNetwork::mapsOf(network->DenseNetwork::inputOf({pixels}), {.packed = &packed});
        std::ranges::transform(maps, maps.begin(), [](const at::Tensor& map) { return map[0]; });
    }
    maps.push_back(filtersOf(pixels));
    return maps;
}

PixelSamples samplesOf(const PixelMaps& maps, const QList<Box>& masks, QSize image, int perClass) {
    QMap<int, QList<Run>> runs;
    for (const Box& box : masks) {
        runs[box.label] += box.mask.runs;
    }
    std::vector<float> places;
    std::vector<int64_t> labels;
    Random random{0};
    for (const auto& [label, own] : runs.asKeyValueRange()) {
        const double gap = std::max(1.0, static_cast<double>(areaOf(Mask{.runs = own})) / perClass);
        double next = gap * random.unit();
        for (const Run& run : own) {
            while (next < run.length) {
                places.push_back(
                    static_cast<float>((2 * (run.x + std::floor(next)) + 1) / image.width() - 1));
                places.push_back(static_cast<float>((2.0 * run.y + 1) / image.height() - 1));
                labels.push_back(label);
                next += gap * random.between(0.5, 1.5);
            }
            next -= run.length;
        }
    }
    const at::Tensor grid = at::tensor(places).view({1, 1, std::ssize(labels), 2});
    std::vector<at::Tensor> parts;
    for (const at::Tensor& map : maps) {
        parts.push_back(
            at::grid_sampler(map.unsqueeze(0), grid, /*bilinear*/ 0, /*the border*/ 1, false)[0].squeeze(1));
    }
    return {.features = at::cat(parts).t().contiguous(),
            .labels = at::tensor(labels),
            .filters = maps.back().size(0)};
}

PixelHead::PixelHead(const std::vector<PixelSamples>& images, qsizetype classCount, Job& job) {
    const at::NoGradGuard noGradients;
    std::vector<at::Tensor> parts;
    std::ranges::transform(images, std::back_inserter(parts), &PixelSamples::features);
    at::Tensor features = at::cat(parts);
    std::ranges::transform(images, parts.begin(), &PixelSamples::labels);
    const at::Tensor targets = at::one_hot(at::cat(parts), classCount).to(at::kFloat);
    const at::Tensor centre = features.mean(0);
    const at::Tensor spread = (features - centre).square().mean(0).sqrt();
    const at::Tensor scale = 1 / (spread + 0.05 * spread.mean() + 1e-6);
    const int64_t mapped = features.size(1) - images.front().filters;
    scale.slice(0, 0, mapped).mul_(mapsWeight);
    features = (features - centre) * scale;
    const at::Tensor counts = targets.sum(0);
    at::Tensor weights = targets.mv(counts.clamp_min(1).pow(-0.75)).unsqueeze(1);
    weights /= weights.mean();

    const at::Generator random = at::detail::createCPUGenerator(0);
    std::array parameters{at::randn({features.size(1), hiddenWidth}, random) * 0.3 /
                              std::sqrt(features.size(1)),
                          at::zeros({hiddenWidth}), at::randn({hiddenWidth, classCount}, random) * 0.1,
                          at::zeros({classCount})};
    std::array<at::Tensor, parameters.size()> velocities;
    std::ranges::transform(parameters, velocities.begin(),
                           [](const at::Tensor& own) { return at::zeros_like(own); });
    auto& [first, firstBias, second, secondBias] = parameters;
    first.slice(0, 0, mapped).zero_();
    first.slice(0, mapped).mul_(
        std::sqrt(static_cast<double>(features.size(1)) / static_cast<double>(images.front().filters)));
    constexpr int steps = 260;
    constexpr int stepsOnFilters = 60;
    constexpr int64_t batch = 256;
    for (int step = 0; step < steps;
         ++step) { // the gradients are written out, as recording them would take longer
        job.yield();
        const at::Tensor rows = at::randint(features.size(0), {batch}, random, at::kLong);
        const at::Tensor given = features.index_select(0, rows);
        const at::Tensor hidden = at::addmm(firstBias, given, first).relu_();
        const at::Tensor errors =
            (at::addmm(secondBias, hidden, second).softmax(1) - targets.index_select(0, rows)) *
            weights.index_select(0, rows) / batch;
        const at::Tensor inner = errors.mm(second.t()) * (hidden > 0);
        const std::array gradients{given.t().mm(inner), inner.sum(0), hidden.t().mm(errors), errors.sum(0)};
        gradients[0].slice(0, 0, step < stepsOnFilters ? mapped : 0).zero_();
        for (size_t i = 0; i < parameters.size(); ++i) {
            velocities.at(i).mul_(0.9).add_(gradients.at(i)).add_(parameters.at(i), 3e-3);
            parameters.at(i).sub_(velocities.at(i), 0.06 * (steps - step) / steps);
        }
    }
    m_first = first * scale.unsqueeze(1);
    m_firstBias = firstBias - centre.matmul(m_first);
    m_second = second;
    m_secondBias = secondBias.masked_fill(counts == 0, -1e4);
}

at::Tensor PixelHead::logitsOf(const at::Tensor& features) const {
    return at::addmm(m_secondBias, at::addmm(m_firstBias, features, m_first).relu_(), m_second);
}

at::Tensor PixelHead::logitsOf(const PixelMaps& maps) const {
    // The first layer is linear, so it can work on each map at that map's own size.
    const auto resized = [](const at::Tensor& map, const at::Tensor& like) {
        return at::upsample_bilinear2d(map.permute({2, 0, 1}).unsqueeze(0), like.sizes().slice(0, 2),
                                       false)[0]
            .permute({1, 2, 0});
    };
    at::Tensor hidden;
    for (int64_t row = 0; const at::Tensor& map : maps) {
        const at::Tensor own = map.flatten(1)
                                   .t()
                                   .mm(m_first.narrow(0, row, map.size(0)))
                                   .view({map.size(1), map.size(2), hiddenWidth});
        row += map.size(0);
        if (!hidden.defined()) {
            hidden = own;
        } else {
            hidden = own.numel() > hidden.numel() ? own.add_(resized(hidden, own))
                                                  : hidden.add_(resized(own, hidden));
        }
    }
    return at::addmm(m_secondBias.unsqueeze(1), m_second.t(),
                     hidden.add_(m_firstBias).relu_().flatten(0, 1).t())
        .view({-1, hidden.size(0), hidden.size(1)});
}

} // namespace pupil
