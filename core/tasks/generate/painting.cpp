#include "core/tasks/generate/painting.h"

#include "core/base/random.h"

#include <numbers>

namespace pupil {

std::shared_ptr<Dcgan> networkFor(const GeneratorCard& card) {
    return std::make_shared<Dcgan>(card.size, card.isGrey ? 1 : 3);
}

at::Tensor noiseOfSamples(qint64 first, int count) {
    const at::Tensor noise = at::empty({count, Dcgan::noiseWidth});
    auto cells = noise.accessor<float, 2>();
    for (int sample = 0; sample < count; ++sample) {
        Random random{static_cast<std::uint64_t>(first + sample)};
        for (int i = 0; i < Dcgan::noiseWidth; ++i) {
            const double radius = std::sqrt(-2 * std::log1p(-random.unit())); // Box and Muller's method
            cells[sample][i] = static_cast<float>(radius * std::cos(2 * std::numbers::pi * random.unit()));
        }
    }
    return noise;
}

std::vector<cv::Mat> paint(Dcgan& network, const at::Tensor& noise, Job& job) {
    const at::NoGradGuard noGradients;
    std::vector<cv::Mat> images;
    for (const at::Tensor& some : noise.split(gridSamples)) {
        job.yield();
        const at::Tensor made = network.forward(some.to(network.parameters().front().device()), {}).cpu();
        const at::Tensor bytes = ((made.nan_to_num() + 1) * 127.5)
                                     .round()
                                     .to(at::kByte)
                                     .expand({-1, 3, -1, -1})
                                     .permute({0, 2, 3, 1})
                                     .contiguous();
        const auto side = static_cast<int>(bytes.size(1));
        for (const at::Tensor& image : bytes.unbind()) {
            images.push_back(cv::Mat(side, side, CV_8UC3, image.data_ptr()).clone());
        }
    }
    return images;
}

} // namespace pupil
